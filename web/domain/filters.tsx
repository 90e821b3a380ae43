import type { ReactNode } from 'react';
import { Input, Select, ToggleGroup, type Choice } from '../ui/fields';
import { useAddress, type TypedText } from './address';

export function SearchFilter({ label, typed }: { label: string; typed: TypedText }): ReactNode {
  return (
    <Input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={500}
      value={typed.text}
      onChange={(event) => typed.setText(event.target.value)}
      className="flex-1 basis-52 sm:max-w-64"
    />
  );
}

interface FilterProps {
  label: string;
  /** The parameter in the address. Without a value, it means the first choice. */
  name: string;
  choices: Choice[];
}

function useFilter({ name, choices }: FilterProps): [value: string, choose: (value: string) => void] {
  const [read, change] = useAddress();
  return [read(name) || (choices[0]?.[0] ?? ''), (value) => change({ [name]: value, offset: 0 })];
}

export function SelectFilter(filter: FilterProps): ReactNode {
  const [value, choose] = useFilter(filter);
  return (
    <Select
      aria-label={filter.label}
      className="max-w-48"
      value={value}
      choices={filter.choices}
      onChange={(event) => choose(event.target.value)}
    />
  );
}

/** Sits at the far end of its row. */
export function ToggleFilter(filter: FilterProps): ReactNode {
  const [value, choose] = useFilter(filter);
  return (
    <div className="max-sm:w-full sm:ml-auto">
      <ToggleGroup label={filter.label} choices={filter.choices} value={value} onChange={choose} />
    </div>
  );
}
