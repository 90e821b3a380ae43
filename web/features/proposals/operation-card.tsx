import type { ReactNode } from 'react';
import type { DiffSegment } from '#shared/ctx';
import type { Neighbour } from '#shared/neighbours';
import type { FieldChange, OperationDetail } from '#shared/proposals';
import { AppLink, conflictPath, factPath } from '../../domain/links';
import { SECTION_NAMES } from '../../domain/wording';
import { Badge, type Tone } from '../../ui/badge';
import { Button } from '../../ui/button';
import { classes } from '../../ui/classes';
import { WordDiff } from '../../ui/diff';
import { Checkbox, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { plural } from '../../ui/format';
import { QUIET_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Neighbours } from './neighbours';
import { Copies, Move } from './placement';
import type { Choice } from './selection';

const KINDS: Record<OperationDetail['op'], [Tone, string]> = {
  add: ['good', '+ Add'],
  update: ['accent', '~ Update'],
  remove: ['bad', '− Remove'],
  move: ['accent', '→ Move'],
};

const LINES_AROUND = 2;

function nounOf({ section, label, fact_key, before }: OperationDetail): string {
  if (section !== 'rules') return SECTION_NAMES[section];
  if (label !== null) return 'section';
  return before && fact_key === null ? 'the whole file' : 'rule';
}

/** A section or a file is mostly lines that stay. */
function abridged(segments: DiffSegment[]): DiffSegment[] {
  return segments.map((segment) => {
    const lines = segment.text.split('\n');
    if (segment.kind !== 'same' || lines.length <= 4 * LINES_AROUND) return segment;
    return { ...segment, text: [...lines.slice(0, LINES_AROUND), '…', ...lines.slice(-LINES_AROUND)].join('\n') };
  });
}

export function isEditable({ op, state, changes }: OperationDetail): boolean {
  return op !== 'remove' && state === 'pending' && changes.some(({ editable }) => editable);
}

interface OperationCardProps {
  operation: OperationDetail;
  author: string;
  neighbours: Neighbour[];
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
        <Badge tone={op === 'remove' ? 'warn' : 'neutral'}>Used {plural(usage.used, 'time')}</Badge>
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
  neighbours,
  choice,
  isEditing,
  onChoose,
  onEdit,
}: OperationCardProps): ReactNode {
  const { op, label, fact_key, heading, changes, proposed, index, state } = operation;
  const [tone, kind] = KINDS[op];
  const name = (
    <>
      {nounOf(operation)} {label && <Code>{label}</Code>}
    </>
  );
  const firstEditable = changes.find(({ editable }) => editable);

  function body(change: FieldChange): ReactNode {
    const { field, after, segments, editable } = change;
    const edited = choice?.edits?.[field];
    if (!isEditing || !editable)
      return <WordDiff segments={edited === undefined ? abridged(segments) : [{ kind: 'added', text: edited }]} />;
    return (
      <TextArea
        ref={change === firstEditable ? focusAtEnd : undefined}
        aria-label={`New ${field}`}
        rows={Math.min(16, Math.max(3, (after ?? '').split('\n').length))}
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
        {heading && heading !== label && <span className="text-muted wrap-anywhere">under “{heading}”</span>}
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
        {op === 'move' && <Move operation={operation} />}
        {changes.map((change) => (
          <div key={change.field}>
            {changes.length > 1 && <p className="text-muted text-xs/5">{change.field}</p>}
            {body(change)}
          </div>
        ))}
      </div>
      <Copies operation={operation} choice={choice} onChoose={onChoose} />
      <Neighbours neighbours={neighbours} />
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
