import { overriddenFacts } from '#features/packs/exclusions';
import { linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { covers, summarize, wordingOf, type Fact } from '#memory/fact';
import { missesOf } from '#memory/ledger/evidence';
import { deliveriesOf } from '#memory/ledger/receipts';
import { isCtxPath } from '#memory/sources/formats';
import { groupBy, unique } from '#platform/collections';
import { lineageOf } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import type { PullRequest, PullRequestRow } from '#shared/pull-request';
import { byPlace, inForce, type BranchFacts } from './branch-facts';
import { editsOf, type Work } from './session-work';

type Contract = PullRequestRow<'contracts'>;

/** What one session had been told when it made its edits. */
interface Knowledge {
  /** Keys and wordings. Of a teammate's session, keys and ids. */
  served: Set<string>;
  /** For a fact that an edit went without: that edit. */
  missedAt: Map<string, string>;
  edits: { id: string; files: string[] }[];
}

const WORST_FIRST: Contract['reach'][] = ['never', 'late', 'reworded', 'served', 'unknown'];

function knowledgeOf(ledger: Database, work: Work): Knowledge {
  const { id } = work.session;
  const misses = missesOf(ledger, id);
  return {
    served: new Set([
      ...deliveriesOf(ledger, 'session_id', id).flatMap((delivery) => [delivery.key, wordingOf(delivery)]),
      ...(work.shared?.facts().flatMap((fact) => [fact.key, fact.id ?? fact.key]) ?? []),
    ]),
    missedAt: new Map(misses.map(({ fact_id, event_id }) => [fact_id, event_id])),
    edits: editsOf(work),
  };
}

/** Each session that edited a covered file must have had it. Where none did, any session will do. */
function reachOf(fact: Fact, paths: Set<string>, sessions: Knowledge[]): Contract['reach'] {
  if (sessions.length === 0) return 'unknown';
  const had = ({ served }: Knowledge): Contract['reach'] => {
    if (served.has(wordingOf(fact)) || served.has(fact.id)) return 'served';
    return served.has(fact.key) ? 'reworded' : 'never';
  };
  const reaches = sessions.flatMap((session) => {
    const last = session.edits.findLast(({ files }) => files.some((path) => paths.has(path)));
    if (!last) return [];
    const reach = had(session);
    return reach !== 'never' && session.missedAt.get(fact.id) === last.id ? 'late' : reach;
  });
  const worst = WORST_FIRST.find((reach) => reaches.includes(reach));
  return worst ?? WORST_FIRST.findLast((reach) => sessions.some((session) => had(session) === reach)) ?? 'never';
}

function coveredPaths(memory: Memory, paths: string[]): Map<Fact, { path: string }[]> {
  const folders = unique(paths.flatMap(lineageOf));
  const linked = linkedFacts(memory.catalog, 'contract', folders, PULL_REQUEST_LIMITS.pullRequestFacts);
  const contracts = inForce(memory, linked).filter(
    ({ globs, scopeTags }) => globs.length > 0 || scopeTags.length === 0,
  );
  const pairs = paths.flatMap((path) => {
    const covering = contracts.filter((fact) => covers(fact, path));
    const overridden = overriddenFacts(covering, { cwd: '', files: [path] });
    return covering.filter((fact) => !overridden.has(fact)).map((fact) => ({ fact, path }));
  });
  return groupBy(pairs, ({ fact }) => fact);
}

interface Change {
  paths: string[];
  works: Work[];
  branchFacts: BranchFacts;
}

/** The contracts over the changed files, and whether each reached the agent. */
export function contractsOver(
  ledger: Database,
  memory: Memory,
  { paths, works, branchFacts }: Change,
): Pick<PullRequest, 'contracts' | 'requirements'> {
  const code = paths.filter((path) => !isCtxPath(path) && !path.startsWith('.ctxl/'));
  const covering = coveredPaths(memory, code);
  // What a teammate's session was served is no longer known once it has expired.
  const known = covering.size > 0 ? works.filter(({ shared }) => shared?.counts.receipts !== 0) : [];
  const sessions = known.map((work) => knowledgeOf(ledger, work));
  const all = [...covering]
    .map(([fact, covered]): Contract => {
      const files = covered.map(({ path }) => path);
      return { fact: summarize(fact), files, reach: reachOf(fact, new Set(files), sessions) };
    })
    .sort((a, b) => WORST_FIRST.indexOf(a.reach) - WORST_FIRST.indexOf(b.reach) || byPlace(a.fact, b.fact));
  const imported = new Set([...covering.keys()].filter((fact) => fact.isRequirement).map(({ id }) => id));
  const isRequirement = ({ fact }: Contract): boolean => imported.has(fact.id);
  return {
    // One that the branch brings is among its changes to memory, and was not there to be served.
    contracts: all.filter((each) => !isRequirement(each) && !branchFacts.added.has(each.fact.id)),
    requirements: all.filter(isRequirement),
  };
}
