import type { ReactNode } from 'react';
import type { ConflictDetail } from '#shared/conflicts';
import { listed } from '#shared/listed';
import { errorWith, useAction } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { ErrorNotice } from '../../domain/page';
import { isLockedError, useUnlock } from '../../domain/unlock';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Checkbox } from '../../ui/fields';
import { useKeys } from '../../ui/keys';
import { Notice } from '../../ui/states';
import { toResolution, toTyping, type Plan } from './plan';
import { Result } from './result';
import { Sides } from './sides';

interface ResolverProps {
  conflict: ConflictDetail;
  isOutdated: boolean;
  onDecided: () => void;
}

export function Resolver({ conflict, isOutdated, onDecided }: ResolverProps): ReactNode {
  const { id, version, sides, fields, locked, kind, copies } = conflict;
  const canMerge = kind !== 'opposite';
  const [plan, save, discard] = useDraft<Plan>(`conflict.${id}`, { mode: 'merge', picks: {}, version });
  const [unlock, unlockBox] = useUnlock();
  const choose = (change: Partial<Plan>): void => save({ ...plan, ...change });
  const resolution = toResolution(plan, conflict);
  const input = { ...resolution, version, unlock, copies: plan.copies };
  const resolve = useAction(
    (api, json: typeof input) => api.conflicts[':id'].resolve.$post({ param: { id: encodeURIComponent(id) }, json }),
    () => {
      discard();
      onDecided();
    },
  );
  const needsUnlock = locked && plan.mode !== 'base';
  const canResolve = resolution !== null && !isOutdated && !resolve.isPending && (unlock || !needsUnlock);
  const [firstField] = fields;
  const editAsText = fields.some(({ editable }) => editable) ? (): void => choose(toTyping(plan, conflict)) : undefined;

  useKeys({
    ...Object.fromEntries(
      sides.slice(0, 9).map((side, position) => [String(position + 1), () => choose({ mode: 'side', side: side.id })]),
    ),
    0: canMerge ? () => choose({ mode: 'base' }) : undefined,
    m: canMerge ? () => choose({ mode: 'merge' }) : undefined,
    b: () => choose({ mode: 'both' }),
    e: editAsText,
    'mod+enter': canResolve ? () => resolve.mutate(input) : undefined,
  });

  const modes = firstField && (
    <>
      {canMerge && (
        <Button shortcut="M" aria-pressed={plan.mode === 'merge'} onClick={() => choose({ mode: 'merge' })}>
          Merge
        </Button>
      )}
      <Button shortcut="B" aria-pressed={plan.mode === 'both'} onClick={() => choose({ mode: 'both' })}>
        Keep both
      </Button>
      {editAsText && (
        <Button shortcut="E" aria-pressed={plan.mode === 'text'} onClick={editAsText}>
          Edit as text
        </Button>
      )}
    </>
  );
  return (
    <>
      {firstField && <Sides conflict={conflict} plan={plan} onChoose={choose} />}
      <Card
        title="Result"
        note={plan.mode === 'merge' && conflict.overlaps > 0 && 'Pick a value for each overlap, or type your own'}
        actions={modes}
        className="border-accent"
      >
        <Result conflict={conflict} plan={plan} onChoose={choose} />
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
          <Button variant="primary" shortcut="mod+↵" disabled={!canResolve} onClick={() => resolve.mutate(input)}>
            Resolve
          </Button>
          {(needsUnlock || isLockedError(resolve.error)) && unlockBox}
          {copies.length > 0 && plan.mode !== 'base' && (
            <Checkbox
              label={`Change the same line in ${listed(copies)} too`}
              checked={plan.copies ?? conflict.in_copies}
              onChange={(event) => choose({ copies: event.target.checked })}
            />
          )}
          <p className="text-muted ml-auto">
            {kind === 'git'
              ? 'This writes the file. You then finish the merge in git.'
              : 'Every side and your choice are kept. You can undo it.'}
          </p>
        </div>
      </Card>
      {conflict.sides.map(
        ({ id: side, author, branch_note: note }) =>
          note && (
            <Notice key={side} tone="warn">
              {author}’s side: {note}
            </Notice>
          ),
      )}
      <ErrorNotice error={errorWith(resolve, input)} />
    </>
  );
}
