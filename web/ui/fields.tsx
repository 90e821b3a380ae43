import { useId, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { classes } from './classes';

const CONTROL = 'min-w-0 rounded-lg border bg-card px-2.5';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={classes(CONTROL, 'h-8', className)} {...rest} />;
}

export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={classes(CONTROL, 'block w-full py-2', className)} {...rest} />;
}

export type Choice = [value: string, label: string];

export function Select({ choices, className, ...rest }: ComponentProps<'select'> & { choices: Choice[] }): ReactNode {
  return (
    <select className={classes(CONTROL, 'h-8', className)} {...rest}>
      {choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** Gives its control the id that the label points at. */
export function Field({ label, children }: { label: string; children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="text-muted text-xs font-medium">
        {label}
      </label>
      {children(id)}
    </div>
  );
}

interface ToggleGroupProps {
  label: string;
  choices: Choice[];
  value: string;
  onChange: (value: string) => void;
}

export function ToggleGroup({ label, choices, value, onChange }: ToggleGroupProps): ReactNode {
  return (
    <fieldset aria-label={label} className="flex flex-wrap gap-1.5">
      {choices.map(([choice, text]) => (
        <Button key={choice} aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </Button>
      ))}
    </fieldset>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className="flex cursor-pointer items-center gap-1.5">
      <input type="checkbox" className="accent-action size-3.5" {...rest} />
      {label}
    </label>
  );
}
