import type { ReactNode } from 'react';
import type { useTypedText } from '../../domain/address';
import { Field, Input } from '../../ui/fields';

export function TypedField({
  label,
  placeholder,
  typed,
}: {
  label: string;
  placeholder: string;
  typed: ReturnType<typeof useTypedText>;
}): ReactNode {
  return (
    <Field label={label}>
      {(id) => (
        <Input
          id={id}
          placeholder={placeholder}
          spellCheck={false}
          value={typed.text}
          onChange={(event) => typed.setText(event.target.value)}
        />
      )}
    </Field>
  );
}
