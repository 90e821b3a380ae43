import { isDeepStrictEqual } from 'node:util';
import { ruleRecord, type RuleRecord } from '#features/observe/rules/record';
import { insertProposedCheck, proposedChecks, withStatus, type ProposedCheck } from '#memory/ledger/check-proposals';
import { USER } from '#memory/ledger/history';
import { findSession } from '#memory/ledger/sessions';
import { record as recordWrites } from '#memory/ledger/writes';
import { entryFault } from '#memory/sources/checks/written-check';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import { redact } from '#platform/secrets';
import { stripControls } from '#platform/text';
import { now } from '#platform/time';
import type { ProposeChecksInput, ProposedChecks } from '#shared/check-proposals';
import { showProposedChecks } from './list';

function draftsOf(record: RuleRecord, { checks, session: id, author: named }: ProposeChecksInput): ProposedCheck[] {
  const [session, at] = [id === undefined ? undefined : findSession(record.ledger, id), now()];
  const author = redact(session?.agent_id ?? named ?? (id === undefined ? USER : 'agent'));
  const keys = new Set<string>();
  return checks.map(({ key, check, reason }) => {
    const fact = record.require(key);
    const fault = keys.has(fact.key)
      ? 'it is named twice; list its conditions under "all"'
      : isDeepStrictEqual(record.ruleOf(fact).check?.definition, check)
        ? 'it has that check already'
        : entryFault(check);
    if (fault) throw new CtxkitError('invalid', `Nothing was proposed. The check for ${fact.key}: ${fault}.`);
    keys.add(fact.key);
    return {
      id: newId('chk'),
      status: 'pending',
      key: fact.key,
      content: fact.content,
      definition: check,
      reason: reason ? redact(stripControls(reason)) : null,
      author,
      session_id: session?.id ?? null,
      created_at: at,
      changed_at: at,
      replaced: null,
    };
  });
}

/** One that waits already, or that a person rejected, is returned as it stands. An author's second try replaces the first. */
function enqueue({ ledger, memory, factOf }: RuleRecord, drafts: ProposedCheck[]): ProposedCheck[] {
  const known = [
    ...proposedChecks(ledger, memory.config, 'pending'),
    ...proposedChecks(ledger, memory.config, 'rejected'),
  ];
  return drafts.map((draft) => {
    const rivals = known.filter(({ key }) => factOf(key)?.key === draft.key);
    const same = rivals.find(({ definition }) => isDeepStrictEqual(definition, draft.definition));
    if (same) return same;
    const earlier = rivals.filter(({ status, author }) => status === 'pending' && author === draft.author);
    recordWrites(
      ledger,
      earlier.map(({ id }) => withStatus(id, 'replaced')),
    );
    insertProposedCheck(ledger, draft);
    return draft;
  });
}

/** Queues checks for review. No setting applies one without a person. */
export async function proposeChecks(workspace: Workspace, input: ProposeChecksInput): Promise<ProposedChecks> {
  const record = await ruleRecord(workspace);
  const drafts = draftsOf(record, input);
  const queued = record.ledger.write(() => enqueue(record, drafts));
  return { proposals: await showProposedChecks(workspace, queued) };
}
