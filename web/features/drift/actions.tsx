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

export interface Resolution {
  action: DriftAction;
  ids: string[];
  unlock?: boolean;
  text?: string;
}

const ACTIONS: Record<DriftAction, { label: string; key: string; done: string }> = {
  follow: { label: 'Follow the rename', key: 'f', done: 'resolved' },
  narrow: { label: 'Drop it from the scope', key: 'n', done: 'resolved' },
  verify: { label: 'Still true', key: 'v', done: 'resolved' },
  reword: { label: 'Reword', key: 'e', done: 'resolved' },
  retire: { label: 'Retire', key: 'x', done: 'resolved' },
  mute: { label: 'Mute', key: 'm', done: 'muted' },
  dismiss: { label: 'Dismiss', key: 'd', done: 'dismissed' },
  restore: { label: 'Restore', key: 'r', done: 'restored' },
};

export function labelOf(action: DriftAction, findings: DriftFinding[]): string {
  const areRules = findings.every(({ ctx_path }) => !ctx_path.endsWith('.ctx'));
  if (action !== 'retire' || !areRules) return ACTIONS[action].label;
  return findings.some(({ fact }) => fact?.content.includes('\n')) ? 'Remove the whole rule' : 'Remove the line';
}

interface ActionButtonsProps {
  findings: DriftFinding[];
  isBusy: boolean;
  onAct: (input: Resolution) => void;
  /** Without it, rewording is not offered. Null while the words to start from are not known. */
  onReword?: (() => void) | null;
  /** The source cannot be written, so only what leaves it alone is offered. */
  isReadOnly?: boolean;
  /** A line that a host loads by itself would reach agents all the same. */
  canMute: boolean;
}

/** Each action goes to those of the findings that allow it. */
export function ActionButtons({
  findings,
  isBusy,
  onAct,
  onReword,
  isReadOnly,
  canMute,
}: ActionButtonsProps): ReactNode {
  const [unlock, setUnlock] = useState(false);
  const offered = [...new Set(findings.flatMap(({ actions }) => actions))]
    .filter((action) => action !== 'reword' || onReword !== undefined)
    .filter((action) => action !== 'mute' || canMute)
    .filter((action) => !isReadOnly || ACTIONS[action].done !== 'resolved');
  const idsFor = (action: DriftAction): string[] =>
    findings.filter(({ actions }) => actions.includes(action)).map(({ id }) => id);
  const act = (action: DriftAction): void =>
    action === 'reword' ? onReword?.() : onAct({ action, ids: idsFor(action), unlock });
  useKeys(isBusy ? {} : Object.fromEntries(offered.map((action) => [ACTIONS[action].key, () => act(action)])));
  if (offered.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-2.5 border-t px-4 py-2.5">
      {offered.map((action, position) => (
        <Button
          key={action}
          variant={position === 0 ? 'primary' : 'plain'}
          shortcut={ACTIONS[action].key.toUpperCase()}
          disabled={isBusy || (action === 'reword' && !onReword)}
          onClick={() => act(action)}
        >
          {labelOf(action, findings)} {findings.length > 1 && `(${count(idsFor(action).length)})`}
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

function Undo({ call, children }: { call: Parameters<typeof useAction>[0]; children?: ReactNode }): ReactNode {
  const undo = useAction(call);
  return (
    <>
      <span className="flex items-center gap-2">
        {children}
        <Button disabled={undo.isPending || undo.isSuccess} onClick={() => undo.mutate(undefined)}>
          {undo.isSuccess ? 'Undone' : 'Undo'}
        </Button>
      </span>
      <ErrorNotice error={undo.error} />
    </>
  );
}

/** What the last action did, and the way back. */
export function Outcome({ asked, result }: { asked: Resolution; result: ResolvedDrift }): ReactNode {
  const [{ action, unlock }, { resolved, skipped, proposals, muted }] = [asked, result];
  const opposite = action === 'dismiss' ? 'restore' : action === 'restore' ? 'dismiss' : null;
  return (
    <>
      {resolved.length > 0 && (
        <output className="bg-card flex min-h-12 flex-wrap items-center gap-x-4 gap-y-1.5 rounded-xl border px-4 py-2 wrap-anywhere">
          <span className="text-good font-medium">
            {plural(resolved.length, 'finding')} {ACTIONS[action].done}
          </span>
          {proposals.map(({ id, ctx_path }) => (
            <Undo key={id} call={(api) => api.proposals[':id'].undo.$post({ param: { id }, json: { unlock } })}>
              <AppLink to={proposalPath(id)} className={TEXT_LINK}>
                {ctx_path}
              </AppLink>
            </Undo>
          ))}
          {muted.map(({ key, loaded_by }) => (
            <Undo key={key} call={(api) => api.facts.marks.$post({ json: { key, muted: false } })}>
              {key.replace(/#.*/, '')}
              {loaded_by.length > 0 && <span className="text-muted">is still loaded by {loaded_by.join(' and ')}</span>}
            </Undo>
          ))}
          {opposite && <Undo call={(api) => api.drift.resolve.$post({ json: { action: opposite, ids: resolved } })} />}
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
