import type { ReactNode } from 'react';
import type { DriftFinding } from '#shared/drift';
import { useApi } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { UnifiedDiff } from '../../ui/diff';
import { Field, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { ActionButtons, labelOf, type Resolution } from './actions';

export interface Acting {
  isBusy: boolean;
  onAct: (input: Resolution) => void;
}

interface RewordProps extends Acting {
  id: string;
  text: string;
  isChanged: boolean;
  onChange: (text: string) => void;
  onCancel: () => void;
}

function Reword({ id, text, isChanged, isBusy, onAct, onChange, onCancel }: RewordProps): ReactNode {
  return (
    <form
      className="flex flex-col gap-2.5 border-t px-4 py-2.5"
      onSubmit={(event) => {
        event.preventDefault();
        onAct({ action: 'reword', ids: [id], text });
      }}
    >
      <Field label="New wording">
        {(field) => (
          <TextArea
            id={field}
            ref={focusAtEnd}
            rows={Math.min(12, text.split('\n').length + 2)}
            value={text}
            onChange={(event) => onChange(event.target.value)}
          />
        )}
      </Field>
      <div className="flex gap-2.5">
        <Button type="submit" variant="primary" disabled={isBusy || !isChanged || text.trim() === ''}>
          Save to the file
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </form>
  );
}

/** The actions for one finding, with what each would write. */
export function Mend({ finding, ...acting }: Acting & { finding: DriftFinding }): ReactNode {
  const { id } = finding;
  const { data, error } = useApi(['drift-mend', id], (api) => api.drift[':id'].mend.$get({ param: { id } }));
  const [draft, save, discard] = useDraft<{ text: string } | null>(`drift.${id}`, null);
  const text = data?.text ?? null;
  if (draft) {
    const isChanged = draft.text !== text;
    const onChange = (next: string): void => save({ text: next });
    return (
      <Reword id={id} text={draft.text} isChanged={isChanged} onChange={onChange} onCancel={discard} {...acting} />
    );
  }
  return (
    <>
      <ActionButtons
        findings={[finding]}
        isReadOnly={Boolean(data?.note)}
        onReword={() => text !== null && save({ text })}
        {...acting}
      />
      {!acting.isBusy && <ErrorNotice error={error} />}
      {data?.note && <p className="text-muted border-t px-4 py-2.5">{data.note}</p>}
      {data?.edits.map(({ action, diff }, position) => (
        <details key={action} open={position === 0} className="border-t">
          <summary className="text-muted cursor-pointer px-4 py-2">What “{labelOf(action, [finding])}” changes</summary>
          <UnifiedDiff diff={diff} />
        </details>
      ))}
    </>
  );
}
