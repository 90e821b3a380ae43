import { followRewordings, identitiesIn, keysOverTime } from '#features/observe/rules/identities';
import { isIgnored, muteTest, withCopies } from '#features/packs/exclusions';
import { hostsLoading } from '#features/review/changes/loading-hosts';
import { factsWithIdStart, fieldsOf, pageOfFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { leavesTrace, summarize, type Fact } from '#memory/fact';
import { isNamedBy } from '#memory/fact-keys';
import { deliveriesOfKeys, sumUsage, usageBy, wordingsOfKeys } from '#memory/ledger/reports/fact-usage';
import { missesOfKeys } from '#memory/ledger/reports/misses';
import { revisionSummary, revisionsWithIdStart } from '#memory/ledger/revisions';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { readInside } from '#platform/files';
import { redactKeepingLines } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { clip, decodeText, stripControls } from '#platform/text';
import type { FactDetail, FactList, FactQuery, FactsQuery } from '#shared/facts';
import { LIMITS } from '#shared/limits';

const LINES_BEFORE = 2;
const LINES_SHOWN = 12;

export async function listFacts(workspace: Workspace, query: FactsQuery): Promise<FactList> {
  const memory = await workspace.memory();
  const { facts, total } = pageOfFacts(memory.catalog, query);
  return { facts: facts.filter((fact) => !isIgnored(fact, memory)).map(summarize), total };
}

function excerptOf({ repository }: Memory, { source, line }: Fact): { first_line: number; lines: string[] } {
  const decoded = decodeText(readInside(repository.root, source, LIMITS.sourceBytes));
  const start = Math.max(0, line - 1 - LINES_BEFORE);
  // A private key spans lines, so the whole file is redacted before it is cut.
  const text = 'code' in decoded ? '' : redactKeepingLines(stripControls(decoded.text));
  const lines = text
    .trimEnd()
    .split('\n')
    .slice(start, start + LINES_SHOWN);
  return { first_line: start + 1, lines: lines.map((shown) => clip(shown, 400)) };
}

function currentState(memory: Memory, ledger: Database, fact: Fact): FactDetail['current'] {
  const { folder, globs, tags, files } = fact;
  return {
    folder,
    globs,
    tags,
    files,
    fields: fieldsOf(memory.catalog, fact.id),
    pinned: fact.pinned || isNamedBy(fact, memory.config.all('pins')),
    muted: muteTest(memory, memory.config)(fact),
    loaded_by: hostsLoading(memory, ledger, withCopies(memory, fact)),
    excerpt: excerptOf(memory, fact),
  };
}

/** The key behind a fact's id or a prefix of it. Anything else is taken to be a key already. */
function keyOf({ catalog }: Memory, ledger: Database, reference: string): string {
  if (!/^f-[0-9a-f]{6,12}$/.test(reference)) return reference;
  return (factsWithIdStart(catalog, reference)[0] ?? revisionsWithIdStart(ledger, reference)[0])?.key ?? reference;
}

/** A fact as it is now, with every wording that was served and what came of each delivery. */
export async function showFact(workspace: Workspace, reference: string, query: FactQuery): Promise<FactDetail> {
  const memory = await workspace.memory();
  const { ledger } = workspace;
  const key = keyOf(memory, ledger, reference);
  followRewordings(ledger, memory);
  const factOf = identitiesIn(ledger, memory);
  const current = factOf(key);
  const keys = current ? keysOverTime(ledger, memory, factOf, [current]) : [key];
  const revisions = wordingsOfKeys(ledger, keys);
  const fact = current ? summarize(current) : revisions[0] && revisionSummary(revisions[0]);
  if (!fact || (current && isIgnored(current, memory))) {
    throw new CtxkitError('not_found', `There is no fact ${reference}.`, {
      hint: '`ctxkit search` finds facts by their words.',
    });
  }
  const byWording = usageBy(ledger, 'id', { ...query, show: undefined }, keys);
  const usage = sumUsage([...byWording.values()]);
  return {
    fact,
    current: current ? currentState(memory, ledger, current) : null,
    usage,
    leaves_trace: current ? leavesTrace(current) : revisions[0]?.leaves_trace === 1,
    revisions: revisions.map(({ id, content, first_seen_at }) => ({
      id,
      content,
      first_seen_at,
      served: byWording.get(id)?.served ?? 0,
      used: byWording.get(id)?.used ?? 0,
    })),
    deliveries: deliveriesOfKeys(ledger, keys, usage.served, query),
    misses: missesOfKeys(ledger, keys, query),
  };
}
