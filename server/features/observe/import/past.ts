import type { RuleText } from '#hosts/events';
import type { Memory } from '#memory/catalog/refresh';
import { editsSince } from '#memory/ledger/events';
import type { Claim } from '#memory/ledger/transcripts';
import type { Workspace } from '#memory/workspace';
import { memoized } from '#platform/collections';
import { limitHeapGrowth } from '#platform/engine';
import { resolveInside } from '#platform/files';
import { quickHash } from '#platform/ids';
import { now } from '#platform/time';
import type { SessionCache } from '../agents/agent';
import { gapAt } from '../agents/backlog';
import type { PastSession } from './find';
import { DOUBT_MS, History } from './history';
import { PastRules } from './past-rules';
import type { Batch, KeyedEntry } from './read-entries';
import { batchesOf } from './reading-thread';

const PATHS_REMEMBERED = 20_000;

/** Some past sessions, and what they share while they are read. */
export interface Past {
  memory: Memory;
  rules: PastRules;
  /** For one session. */
  newCache: () => SessionCache;
  batches: AsyncIterable<Batch>;
}

export async function pastOf(workspace: Workspace, sessions: PastSession[]): Promise<Past> {
  // Entries are garbage as soon as they have been written.
  limitHeapGrowth(80);
  const [first = now()] = sessions.map(({ parts: [{ startedAt }] }) => startedAt).sort();
  const since = new Date(Date.parse(first) - DOUBT_MS).toISOString();
  const [history, memory] = await Promise.all([History.read(workspace.repository, since), workspace.memory()]);
  const { repository, survey } = memory;
  const rules = new PastRules(memory, history);
  for (const { path, at } of editsSince(workspace.ledger, since)) rules.noteEdit(path, at);
  const hostReceipts = new Map<string, string>();
  const realPathOf = memoized((path) => resolveInside(repository.root, path), PATHS_REMEMBERED);
  const named = sessions.map(({ host, parts, root, move }) => ({ host: host.name, parts, root, move }));
  return {
    memory,
    rules,
    newCache: () => ({ receipts: 0, ruleFilesAt: (entry) => rules.at(entry), hostReceipts, realPathOf }),
    batches: batchesOf({ repository, survey, sessions: named }),
  };
}

export interface OwnEntry extends KeyedEntry {
  /** Set for one that has been imported. */
  claim: Claim | undefined;
}

/**
 * Returns a function that is given a session's entries in order, and keeps those that are no copies of another
 * session's. What a fork took over is a gap in its own record, and the rule files that it took over come with that gap.
 */
export function ownEntries(
  { parts: [{ session, isFork }] }: PastSession,
  claimOn: (key: string) => Claim | undefined,
): (read: KeyedEntry) => OwnEntry[] {
  let inherited: RuleText[] | undefined;
  let gap: 'none' | 'due' | 'given' = isFork ? 'due' : 'none';
  return ({ key, entry }) => {
    const claim = claimOn(key);
    if (claim && claim.session !== session) {
      if (gap === 'none') gap = 'due';
      if (entry.rules && entry.subagent === null) inherited = [...(inherited ?? []), ...entry.rules];
      return [];
    }
    if (gap !== 'due' || entry.type === 'start') return [{ key, entry, claim }];
    gap = 'given';
    const gapKey = quickHash(`forked ${session}`);
    const forked = { ...gapAt(entry, 'forked'), id: `evt_${gapKey}`, subagent: null, rules: inherited };
    return [
      { key: gapKey, entry: forked, claim: claimOn(gapKey) },
      { key, entry, claim },
    ];
  };
}
