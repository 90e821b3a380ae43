import { useState, type ReactNode } from 'react';
import type { DriftAction, DriftFinding, ResolvedDrift } from '#shared/drift';
import { useAction } from '../../api/queries';
import { AppLink, proposalPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { Checkbox } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { useKeys } from '../../ui/keys';
import { TEXT_LINK } from '../../ui/link-styles';
import { Notice } from '../../ui/states';

const ACTIONS: Record<DriftAction, { label: string; key: string }> = {
  follow: { label: 'Follow the rename', key: 'f' },
  verify: { label: 'Still true', key: 'v' },
  retire: { label: 'Retire', key: 'x' },
  mute: { label: 'Mute', key: 'm' },
};

interface ActionButtonsProps {
  findings: DriftFinding[];
  isBusy: boolean;
  onAct: (input: { action: DriftAction; ids: string[]; unlock: boolean }) => void;
}

/** Each action goes to those of the findings that allow it. */
export function ActionButtons({ findings, isBusy, onAct }: ActionButtonsProps): ReactNode {
  const [unlock, setUnlock] = useState(false);
  const offered = [...new Set(findings.flatMap(({ actions }) => actions))];
  const idsFor = (action: DriftAction): string[] =>
    findings.filter(({ actions }) => actions.includes(action)).map(({ id }) => id);
  const act = (action: DriftAction): void => onAct({ action, ids: idsFor(action), unlock });
  useKeys(isBusy ? {} : Object.fromEntries(offered.map((action) => [ACTIONS[action].key, () => act(action)])));
  if (offered.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-2.5 border-t px-4 py-2.5">
      {offered.map((action, position) => (
        <Button
          key={action}
          variant={position === 0 ? 'primary' : 'plain'}
          shortcut={ACTIONS[action].key.toUpperCase()}
          disabled={isBusy}
          onClick={() => act(action)}
        >
          {ACTIONS[action].label} {findings.length > 1 && `(${count(idsFor(action).length)})`}
        </Button>
      ))}
      {findings.some(({ fact }) => fact?.locked) && (
        <Checkbox
          label="Change locked entries"
          checked={unlock}
          onChange={(event) => setUnlock(event.target.checked)}
        />
      )}
    </div>
  );
}

function Written({ id, ctx_path }: ResolvedDrift['proposals'][number]): ReactNode {
  const undo = useAction((api) => api.proposals[':id'].undo.$post({ param: { id }, json: {} }));
  return (
    <>
      <span className="flex items-center gap-2">
        <AppLink to={proposalPath(id)} className={TEXT_LINK}>
          {ctx_path}
        </AppLink>
        <Button disabled={!undo.isIdle} onClick={() => undo.mutate()}>
          {undo.isSuccess ? 'Undone' : 'Undo'}
        </Button>
      </span>
      <ErrorNotice error={undo.error} />
    </>
  );
}

/** What the last action did. */
export function Outcome({ result: { resolved, skipped, proposals } }: { result: ResolvedDrift }): ReactNode {
  return (
    <>
      {resolved.length > 0 && (
        <output className="bg-card flex min-h-12 flex-wrap items-center gap-x-4 gap-y-1.5 rounded-xl border px-4 py-2 wrap-anywhere">
          <span className="text-good font-medium">{plural(resolved.length, 'finding')} resolved</span>
          {proposals.map((proposal) => (
            <Written key={proposal.id} {...proposal} />
          ))}
        </output>
      )}
      {skipped.length > 0 && (
        <Notice tone="warn">
          {count(skipped.length)} left as they were. {[...new Set(skipped.map(({ message }) => message))].join(' ')}
        </Notice>
      )}
    </>
  );
}
