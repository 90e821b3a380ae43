import { useId, type ReactNode } from 'react';
import { CTX_SECTIONS } from '#shared/vocabulary';
import { SECTION_NAMES } from '../../../domain/wording';
import { Field, Input, Select, TextArea } from '../../../ui/fields';
import { focusAtEnd } from '../../../ui/focus';
import { ENTRY_FIELDS, takesGlobs, type Edit } from './edit';

type TextName = 'reworded' | 'added' | 'addedName' | 'toPath' | 'toHeading' | 'toGlobs';

const KINDS = CTX_SECTIONS.filter((name) => name !== 'summary');
const NAME_LABELS = { path: 'Path', name: 'Name', title: 'Title' };

interface EditFieldsProps {
  edit: Edit;
  /** Offered as places to move to. */
  files: string[];
  headings: string[];
  onChange: (edit: Edit) => void;
}

export function EditFields({ edit, files, headings, onChange }: EditFieldsProps): ReactNode {
  const { target, action, addedKind } = edit;
  const lists = useId();
  const words = (label: string, name: TextName): ReactNode => (
    <Field label={label}>
      {(id) => (
        <TextArea
          id={id}
          ref={name === 'reworded' ? focusAtEnd : undefined}
          rows={Math.min(8, Math.max(3, edit[name].split('\n').length))}
          value={edit[name]}
          onChange={(event) => onChange({ ...edit, [name]: event.target.value })}
        />
      )}
    </Field>
  );
  const line = (label: string, name: TextName, placeholder = '', choices: string[] = []): ReactNode => (
    <Field label={label}>
      {(id) => (
        <>
          <Input
            id={id}
            list={choices.length > 0 ? `${lists}${name}` : undefined}
            placeholder={placeholder}
            value={edit[name]}
            onChange={(event) => onChange({ ...edit, [name]: event.target.value })}
          />
          <datalist id={`${lists}${name}`}>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </datalist>
        </>
      )}
    </Field>
  );

  if (action === 'remove') return null;
  if (action === 'reword') return target.kind === 'rule' ? words('Wording', 'reworded') : line('Heading', 'reworded');
  if (action === 'move' && target.entries) return line('To the file', 'toPath', 'src/billing/.ctx', files);
  if (action === 'move')
    return (
      <div className="grid gap-2.5 sm:grid-cols-3">
        {line('To the file', 'toPath', target.source, files)}
        {line('Under the heading', 'toHeading', 'Optional', edit.toPath === '' ? headings : [])}
        {takesGlobs(edit, files) && line('Loaded only with', 'toGlobs', 'src/billing/**')}
      </div>
    );
  const name = target.entries && ENTRY_FIELDS[addedKind][1];
  return (
    <>
      {target.entries && (
        <Field label="Kind">
          {(id) => (
            <Select
              id={id}
              choices={KINDS.map((kind) => [kind, SECTION_NAMES[kind]])}
              value={addedKind}
              onChange={(event) =>
                onChange({ ...edit, addedKind: KINDS.find((kind) => kind === event.target.value) ?? addedKind })
              }
            />
          )}
        </Field>
      )}
      {name && line(NAME_LABELS[name], 'addedName')}
      {action === 'add_section' && line('Heading', 'addedName')}
      {words(action === 'add_section' ? 'Its text, in Markdown' : 'The new rule', 'added')}
    </>
  );
}
