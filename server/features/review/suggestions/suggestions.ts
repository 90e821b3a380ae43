import { setImmediate as breathe } from 'node:timers/promises';
import { ruleRecord } from '#features/observe/rules/record';
import { Inspector } from '#memory/catalog/drift/inspector';
import type { Memory } from '#memory/catalog/refresh';
import { summarize } from '#memory/fact';
import { isPending, proposalsWith, withExpiry } from '#memory/ledger/proposals';
import { answerTo } from '#memory/ledger/reports/samples';
import type { Workspace } from '#memory/workspace';
import { memoized } from '#platform/collections';
import { shortHash } from '#platform/ids';
import { redact } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import type { Suggestion, SuggestionList } from '#shared/suggestions';
import { takesChanges } from './editable';
import { FEWEST_SESSIONS, type Finding } from './finding';
import { findLooseBudgets } from './packs/budget';
import { findMissed } from './packs/missed';
import { findNearDuplicates } from './packs/near-duplicates';
import { readSample } from './packs/sample';
import { findUnwanted } from './packs/unwanted';
import { findOftenBroken } from './rules/broken';
import { findDriftedCopies } from './rules/copies';
import { findCorrections } from './rules/corrections';
import { readHistory } from './rules/history';
import { findMoves } from './rules/move';

/** A finding, with what a person has said to it. */
export interface Offer {
  finding: Finding;
  suggestion: Suggestion;
  /** What a dismissal is kept under. */
  topic: string;
  isDismissed: boolean;
}

const URGENCY: Finding['kind'][] = [
  'enforce',
  'write_rule',
  'move',
  'sync_copy',
  'tag',
  'scope',
  'lower_budget',
  'merge',
];

/** A person's word first, then what changes every session, then what agents lacked, then what merely costs tokens. */
function byUrgency(a: Finding, b: Finding): number {
  const rankOf = ({ kind, counts }: Finding): number => (counts.harmful ? -1 : [...URGENCY, kind].indexOf(kind));
  const costOf = ({ counts, facts }: Finding): number =>
    counts.broken ?? (counts.spared ?? counts.sessions) * (counts.tokens ?? facts[0]?.tokens ?? 1);
  return rankOf(a) - rankOf(b) || costOf(b) - costOf(a);
}

function idOf(parts: unknown[]): string {
  return `sug_${shortHash(12, JSON.stringify(parts))}`;
}

function offerOf(ledger: Database, { config }: Memory, finding: Finding): Offer {
  const { kind, title, reason, counts, action, facts, covers = facts, quotes = [], loaded_with = [] } = finding;
  const id = idOf([action, covers.map((fact) => fact.id), ...(finding.topic ?? [])]);
  const topic = finding.topic ? idOf([kind, ...finding.topic]) : id;
  const answer = answerTo(ledger, id);
  const [proposal] = answer ? proposalsWith(ledger, { id: answer }).map((each) => withExpiry(config, each)) : [];
  const proposal_id = proposal && isPending(proposal) ? proposal.id : null;
  const isDecided = answer !== undefined && proposal_id === null && proposal?.status !== 'expired';
  const suggestion: Suggestion = {
    id,
    kind,
    title: redact(title),
    reason,
    facts: facts.map(summarize),
    counts,
    place: finding.place ?? null,
    loaded_with,
    quotes,
    action: action.type === 'rewrite' ? { type: action.type, ctx_path: action.ctx_path } : action,
    proposal_id,
  };
  return { finding, suggestion, topic, isDismissed: isDecided || answerTo(ledger, topic) === null };
}

function choose(ledger: Database, memory: Memory, findings: Finding[]): Offer[] {
  const inspector = new Inspector(memory);
  const isOpen = memoized((path) => takesChanges(memory, path));
  const taken = new Set<string>();
  const offers: Offer[] = [];
  let listed = 0;
  for (const finding of findings.sort(byUrgency)) {
    if (listed === SUGGESTION_LIMITS.listed) break;
    const { action, facts, covers = facts } = finding;
    // One suggestion for a fact, so that accepting them all cannot remove both halves of a merge. Drift has the stale.
    if (covers.some(({ key }) => taken.has(key)) || facts.some((fact) => inspector.standingOf(fact).isStale)) continue;
    if ('ctx_path' in action && action.type !== 'write' && !isOpen(action.ctx_path)) continue;
    const offer = offerOf(ledger, memory, finding);
    offers.push(offer);
    if (offer.isDismissed) continue;
    listed++;
    for (const { key } of covers) taken.add(key);
  }
  return offers;
}

/** It reads hundreds of sessions, so it lets the daemon answer other requests between its steps. */
export async function findOffers(
  workspace: Workspace,
): Promise<{ offers: Offer[]; receipts: number; sessions: number }> {
  const record = await ruleRecord(workspace);
  const { ledger, memory } = record;
  const history = readHistory(record);
  const findings: Finding[] = [];
  for (const find of [findDriftedCopies, findOftenBroken, findCorrections, findMoves]) {
    await breathe();
    findings.push(...(await find(history)));
  }
  const sample = ledger.read(() => readSample(ledger, memory));
  for (const find of [findUnwanted, findMissed, findNearDuplicates, findLooseBudgets]) {
    await breathe();
    findings.push(...find(sample));
  }
  const sessions = [...sample.receipts.map(({ session }) => session), ...history.sessions.map(({ id }) => id)];
  return {
    offers: choose(ledger, memory, findings),
    receipts: sample.receipts.length,
    sessions: new Set(sessions).size,
  };
}

/** What the latest sessions say should change. */
export async function listSuggestions(workspace: Workspace): Promise<SuggestionList> {
  const { offers, ...sample } = await findOffers(workspace);
  return {
    suggestions: offers.flatMap(({ suggestion, isDismissed }) => (isDismissed ? [] : suggestion)),
    dismissed: offers.flatMap(({ suggestion, isDismissed }) => (isDismissed ? suggestion : [])),
    ...sample,
    fewest_sessions: FEWEST_SESSIONS,
  };
}
