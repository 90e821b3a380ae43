import { ruleRecord } from '#features/observe/rules/record';
import { sourceOfKey } from '#memory/fact-keys';
import { sharedRecordsOf } from '#memory/ledger/team/sessions';
import type { Workspace } from '#memory/workspace';
import { compareText } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import type { SharedFacts } from '#shared/team';

/** In this checkout's words, since only keys are shared. Those with evidence come first. */
export async function factsOfTeamSession(workspace: Workspace, id: string): Promise<SharedFacts> {
  const record = await ruleRecord(workspace);
  const shared = sharedRecordsOf(record.ledger, [id]).get(id);
  if (!shared) throw new CtxkitError('not_found', `No teammate has shared a session ${id}.`);
  const facts = shared.facts().map(({ key, tokens, via, evidence }) => {
    const fact = record.factOf(key);
    const place = { key: fact?.key ?? key, source: fact?.source ?? sourceOfKey(key), line: fact?.line ?? null };
    return { ...place, text: fact?.content ?? null, tokens, via, evidence };
  });
  facts.sort(
    (a, b) =>
      Number(b.evidence.length > 0) - Number(a.evidence.length > 0) ||
      Number(a.text === null) - Number(b.text === null) ||
      compareText(a.source, b.source) ||
      (a.line ?? 0) - (b.line ?? 0),
  );
  return { facts };
}
