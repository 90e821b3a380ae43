import type { ReactNode } from 'react';
import type { DriftFinding } from '#shared/drift';
import { useApi } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { UnifiedDiff } from '../../ui/diff';
import { Field, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { Notice } from '../../ui/states';
import { ActionButtons, labelOf, type Resolution } from './actions';

export interface Mending {
  isBusy: boolean;
  onAct: (input: Resolution) => void;
  /** The new wording, while one is being typed. */
  draft: string | undefined;
  onDraft: (text: string | undefined) => void;
  /** The finding no longer stands, and is shown only for its draft. */
  isGone: boolean;
}

interface RewordProps extends Mending {
  id: string;
  text: string;
  isChanged: boolean;
}

function Reword({ id, text, isChanged, isGone, isBusy, onAct, onDraft }: RewordProps): ReactNode {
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
            onChange={(event) => onDraft(event.target.value)}
          />
        )}
      </Field>
      {isGone && !isBusy && (
        <Notice tone="warn">This finding went away while you were typing. Copy your text if you still need it.</Notice>
      )}
      <div className="flex gap-2.5">
        <Button type="submit" variant="primary" disabled={isBusy || isGone || !isChanged || text.trim() === ''}>
          Save to the file
        </Button>
        <Button onClick={() => onDraft(undefined)}>Cancel</Button>
      </div>
    </form>
  );
}

/** The actions for one finding, with what each would write. */
export function Mend({ finding, ...acting }: Mending & { finding: DriftFinding; canMute: boolean }): ReactNode {
  const { id } = finding;
  const { data, error } = useApi(['drift-mend', id], (api) => api.drift[':id'].mend.$get({ param: { id } }));
  const { draft, onDraft } = acting;
  const text = data?.text ?? null;
  if (draft !== undefined) return <Reword id={id} text={draft} isChanged={draft !== text} {...acting} />;
  return (
    <>
      <ActionButtons
        findings={[finding]}
        isReadOnly={Boolean(data?.note)}
        onReword={text === null ? null : () => onDraft(text)}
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
