import type { ReactNode } from 'react';
import type { FieldChange, OperationDetail } from '#shared/proposals';
import { AppLink, conflictPath, factPath } from '../../domain/links';
import { SECTION_NAMES } from '../../domain/wording';
import { Badge, type Tone } from '../../ui/badge';
import { Button } from '../../ui/button';
import { classes } from '../../ui/classes';
import { WordDiff } from '../../ui/diff';
import { Checkbox, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { count, plural } from '../../ui/format';
import { QUIET_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import type { Choice } from './selection';

const KINDS: Record<OperationDetail['op'], [Tone, string]> = {
  add: ['good', '+ Add'],
  update: ['accent', '~ Update'],
  remove: ['bad', '− Remove'],
  move: ['accent', '→ Move'],
};

export function isEditable({ op, state, changes }: OperationDetail): boolean {
  return op !== 'remove' && state === 'pending' && changes.some(({ editable }) => editable);
}

interface OperationCardProps {
  operation: OperationDetail;
  author: string;
  /** Null when the proposal is closed. */
  choice: Choice | null;
  isEditing: boolean;
  onChoose: (change: Choice) => void;
  onEdit: (isEditing: boolean) => void;
}

function Marks({ operation, isEdited }: { operation: OperationDetail; isEdited: boolean }): ReactNode {
  const { op, usage, locked, state, conflict_id } = operation;
  return (
    <>
      {op !== 'add' && usage.used > 0 && (
        <Badge tone={op === 'remove' ? 'warn' : 'neutral'}>
          Used in {count(usage.used)} of {plural(usage.served, 'pack')}
        </Badge>
      )}
      {locked && <Badge tone="warn">Locked</Badge>}
      {isEdited && <Badge tone="accent">Edited by you</Badge>}
      {state === 'dropped' && <Badge>Not written</Badge>}
      {conflict_id && (
        <AppLink to={conflictPath(conflict_id)}>
          <Badge tone="bad">Conflict</Badge>
        </AppLink>
      )}
    </>
  );
}

export function OperationCard({
  operation,
  author,
  choice,
  isEditing,
  onChoose,
  onEdit,
}: OperationCardProps): ReactNode {
  const { op, section, label, fact_key, changes, proposed, index, state } = operation;
  const [tone, kind] = KINDS[op];
  const name = (
    <>
      {SECTION_NAMES[section]} {label && <Code>{label}</Code>}
    </>
  );
  const firstEditable = changes.find(({ editable }) => editable);

  function body(change: FieldChange): ReactNode {
    const { field, after, segments, editable } = change;
    const edited = choice?.edits?.[field];
    if (!isEditing || !editable)
      return <WordDiff segments={edited === undefined ? segments : [{ kind: 'added', text: edited }]} />;
    return (
      <TextArea
        ref={change === firstEditable ? focusAtEnd : undefined}
        aria-label={`New ${field}`}
        rows={3}
        value={edited ?? after ?? ''}
        onChange={(event) => onChoose({ edits: { ...choice?.edits, [field]: event.target.value } })}
        onKeyDown={({ key }) => key === 'Escape' && onEdit(false)}
      />
    );
  }

  return (
    <li
      data-operation={index}
      className={classes(
        'bg-card rounded-xl border',
        (choice?.isDropped || state === 'dropped') && 'bg-page border-dashed',
      )}
    >
      <div className="flex min-h-12 flex-wrap items-center gap-x-2.5 gap-y-1.5 border-b px-4 py-2">
        <Badge tone={tone}>{kind}</Badge>
        {fact_key && op !== 'add' ? (
          <AppLink to={factPath(fact_key)} className={QUIET_LINK}>
            {name}
          </AppLink>
        ) : (
          <span>{name}</span>
        )}
        <Marks operation={operation} isEdited={choice?.edits !== undefined} />
        {choice && state === 'pending' && (
          <div className="ml-auto flex items-center gap-2.5">
            {choice.edits && <Button onClick={() => onChoose({ edits: undefined })}>Reset</Button>}
            {isEditable(operation) && <Button onClick={() => onEdit(!isEditing)}>{isEditing ? 'Done' : 'Edit'}</Button>}
            <Checkbox
              label="Include"
              title={index < 9 ? `Key ${index + 1}` : undefined}
              checked={!choice.isDropped}
              onChange={(event) => onChoose({ isDropped: !event.target.checked })}
            />
          </div>
        )}
      </div>
      <div className="flex flex-col gap-2 px-4 py-3.5 text-[0.875rem]/6">
        {changes.map((change) => (
          <div key={change.field}>
            {changes.length > 1 && <p className="text-muted text-xs/5">{change.field}</p>}
            {body(change)}
          </div>
        ))}
      </div>
      {proposed && (
        <div className="text-muted flex flex-col gap-1 border-t px-4 py-3">
          <p className="text-xs/5">
            {proposed.length > 0 ? `Changed in review. ${author} had proposed:` : 'Added in review.'}
          </p>
          {proposed.map(({ field, segments }) => (
            <WordDiff key={field} segments={segments} />
          ))}
        </div>
      )}
    </li>
  );
}
