import { summarize } from '#memory/fact';
import type { Workspace } from '#memory/workspace';
import { shortHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { REPLAY_LIMITS } from '#shared/limits/replay';
import type { Suggestion, SuggestionList } from '#shared/suggestions';
import { findLooseBudgets } from './budget';
import type { Finding } from './finding';
import { findMissed } from './missed';
import { findNearDuplicates } from './near-duplicates';
import { FEWEST_SESSIONS, readSample } from './sample';
import { findUnwanted } from './unwanted';

/** A person's word first, then what agents lacked, then what merely costs tokens. */
function byUrgency(a: Finding, b: Finding): number {
  const rankOf = ({ kind, counts }: Finding): number =>
    [counts.harmful, counts.missed, kind === 'lower_budget', kind === 'merge', true].findIndex(Boolean);
  const costOf = ({ counts, facts }: Finding): number => counts.sessions * (facts[0]?.tokens ?? 1);
  return rankOf(a) - rankOf(b) || costOf(b) - costOf(a);
}

/** Null for one that was dismissed, or whose proposal has been decided. */
function unlessAnswered(ledger: Database, finding: Finding): Suggestion | null {
  const id = `sug_${shortHash(12, JSON.stringify([finding.action, finding.facts.map((fact) => fact.id)]))}`;
  const answer = ledger.get<{ proposal_id: string | null; status: string | null }>(
    `SELECT proposal_id, status FROM answered_suggestions AS answer LEFT JOIN proposals ON proposals.id = proposal_id
     WHERE answer.id = ?`,
    id,
  );
  const isWaiting = /^(proposed|approved|conflicted)$/.test(answer?.status ?? '');
  if (answer && !isWaiting && answer.status !== 'expired') return null;
  const proposal_id = (isWaiting && answer?.proposal_id) || null;
  return { id, ...finding, facts: finding.facts.map(summarize), proposal_id };
}

/** What the latest receipts say should change. It writes nothing. */
export async function listSuggestions(workspace: Workspace): Promise<SuggestionList> {
  const memory = await workspace.memory();
  const { ledger } = workspace;
  return ledger.read(() => {
    const sample = readSample(ledger, memory);
    const findings = [findUnwanted, findMissed, findNearDuplicates, findLooseBudgets].flatMap((find) => find(sample));
    const open = findings.sort(byUrgency).flatMap((finding) => unlessAnswered(ledger, finding) ?? []);
    // A fact is in one suggestion at most, so that accepting them all cannot remove both halves of a merge.
    const taken = new Set<string>();
    const suggestions = open.filter(({ facts }) => {
      const isFree = facts.every(({ id }) => !taken.has(id));
      if (isFree) for (const { id } of facts) taken.add(id);
      return isFree;
    });
    return {
      suggestions: suggestions.slice(0, REPLAY_LIMITS.suggestions),
      receipts: sample.receipts.length,
      sessions: new Set(sample.receipts.map(({ session }) => session)).size,
      fewest_sessions: FEWEST_SESSIONS,
    };
  });
}
