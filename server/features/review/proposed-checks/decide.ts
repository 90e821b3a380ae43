import { isDeepStrictEqual } from 'node:util';
import { ruleRecord } from '#features/observe/rules/record';
import { CHECKS_FILE } from '#memory/catalog/named-facts';
import { requireProposedCheck, withCheckExpiry, withStatus, type ProposedCheck } from '#memory/ledger/check-proposals';
import { record as recordWrites } from '#memory/ledger/writes';
import { followedProposals } from '#memory/ledger/team/review';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { isMap, withMember, type Data } from '#platform/yaml/data';
import type { CheckDecision, CheckProposal, CheckProposalStatus } from '#shared/check-proposals';
import { appliedElsewhere } from '../changes/proposals/missing';
import { asData, entryEdit } from '../changes/set-check';
import { editSettingsFile } from '../changes/settings-file';
import { showProposedChecks } from './list';

/** Reads one proposed check as it stands at that moment. */
type Lookup = () => ProposedCheck;

function requireStatus(current: Lookup, ...wanted: CheckProposalStatus[]): ProposedCheck {
  const proposed = current();
  const { id } = proposed;
  if (wanted.includes(proposed.status)) return proposed;
  const hint = proposed.status === 'pending' ? undefined : `\`ctxkit checks undo ${id}\` makes it pending again.`;
  throw new CtxkitError('conflict', `${id} is ${proposed.status}.`, { code: 'NOT_PENDING', hint });
}

function refuseIfTeammateApplied({ ledger }: Workspace, { id, status }: ProposedCheck): void {
  if (status !== 'applied') return;
  const [held] = Object.values(followedProposals(ledger).find((each) => each.id === id)?.standing ?? {});
  if (held?.member && held.state === 'applied') throw appliedElsewhere(id, held.person);
}

/** What a person set for a break stays, since a proposal has no say in that. */
async function apply(workspace: Workspace, current: Lookup): Promise<void> {
  refuseIfTeammateApplied(workspace, current());
  const { id, key, definition } = requireStatus(current, 'pending');
  const record = await ruleRecord(workspace);
  const fact = record.require(key);
  const on_break = record.memory.checks.get(fact.key)?.onBreak;
  let replaced: Data = null;
  const edit = entryEdit(record, fact, (entry) => {
    // Another reviewer may have decided while this one waited for the lock.
    requireStatus(current, 'pending');
    replaced = entry ?? null;
    return asData({ ...definition, on_break });
  });
  await editSettingsFile(workspace, CHECKS_FILE, `Apply ${id}, a check of ${fact.key}`, edit, () => [
    withStatus(id, 'applied', replaced),
  ]);
}

async function takeBack(workspace: Workspace, { id, key, definition, replaced }: ProposedCheck): Promise<void> {
  const record = await ruleRecord(workspace);
  const fact = record.require(key);
  const edit = entryEdit(record, fact, (entry) => {
    const standing = isMap(entry) ? { ...withMember(entry, 'on_break', undefined) } : entry;
    if (isDeepStrictEqual(standing, definition)) return replaced ?? undefined;
    // A checkout or a reset may have taken it out already.
    if (entry === undefined) return undefined;
    throw new CtxkitError('conflict', `The check of ${fact.key} has been changed since ${id} was applied.`, {
      hint: 'Change or reset it on the Rules page, or with `ctxkit checks set`.',
    });
  });
  await editSettingsFile(workspace, CHECKS_FILE, `Undo ${id}, a check of ${fact.key}`, edit, () => [
    withStatus(id, 'pending'),
  ]);
}

function move({ ledger }: Workspace, current: Lookup, from: CheckProposalStatus[], to: CheckProposalStatus): void {
  ledger.write(() => recordWrites(ledger, [withStatus(requireStatus(current, ...from).id, to)]));
}

export async function decideCheck(workspace: Workspace, id: string, decision: CheckDecision): Promise<CheckProposal> {
  const config = await workspace.config();
  const current: Lookup = () => withCheckExpiry(config, requireProposedCheck(workspace.ledger, id));
  const before = current();
  if (decision === 'apply') await apply(workspace, current);
  else if (decision === 'reject') move(workspace, current, ['pending', 'expired'], 'rejected');
  else if (before.status === 'applied') await takeBack(workspace, before);
  else move(workspace, current, ['rejected', 'replaced', 'expired'], 'pending');
  const [decided] = await showProposedChecks(workspace, [current()]);
  if (!decided) throw new Error('A proposed check was not shown.');
  return decided;
}
