import { isWithin } from '#platform/repo-path';
import { plural } from '#platform/text';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import { claimOf, saysAllOf, statementOf, type Claim } from '../claim';
import { FEWEST_SESSIONS, isGuarded, mustBeKept, toRetire, type Finding } from '../finding';
import { sessionsOf, type FactRecord, type Sample } from './sample';

const FEWEST_TERMS = 4;
/** By the Dice coefficient over stemmed words. */
const LEAST_SIMILARITY = 0.8;

type Candidate = FactRecord & Claim;

function toCandidate(record: FactRecord): Candidate {
  const { section, entryId, content } = record.fact;
  return { ...record, ...claimOf(statementOf(section, entryId, content)) };
}

/** Whether `kept` has every word and tag of `other`, and reaches every request that `other` does. */
function standsFor(kept: Candidate, other: Candidate): boolean {
  if (!saysAllOf(kept, other)) return false;
  const [wide, narrow] = [kept.fact, other.fact];
  const scopeOf = ({ fact }: Candidate): string =>
    JSON.stringify([fact.folder, fact.globs, fact.scopeTags, fact.onRequest]);
  const isUnscoped = wide.globs.length + wide.scopeTags.length === 0 && !wide.onRequest;
  // A root entry is served for its words alone, while one in a folder also comes with that folder's files.
  const governs = wide.folder !== '' || wide.section === 'rules' || wide.section === 'contracts';
  return (
    (2 * other.terms.size) / (kept.terms.size + other.terms.size) >= LEAST_SIMILARITY &&
    narrow.files.every((path) => wide.files.includes(path)) &&
    narrow.tags.every((tag) => wide.tags.includes(tag)) &&
    (narrow.section !== 'contracts' || wide.section === 'contracts') &&
    (scopeOf(kept) === scopeOf(other) || (isUnscoped && governs && isWithin(narrow.folder, wide.folder)))
  );
}

/** Pairs that reach the same sessions and say the same thing. The one that says less goes, so no word is lost. */
export function findNearDuplicates({ records, memory }: Sample): Finding[] {
  const candidates = records
    .filter(({ fact }) => fact.section !== 'commands')
    .sort((a, b) => b.deliveries.length - a.deliveries.length)
    .slice(0, SUGGESTION_LIMITS.comparedFacts)
    .map(toCandidate)
    .filter(({ terms }) => terms.size >= FEWEST_TERMS)
    .sort((a, b) => a.fact.content.length - b.fact.content.length);
  const paired = new Set<Candidate>();
  const findings: Finding[] = [];
  for (const other of candidates.filter(({ fact }) => !isGuarded(fact, memory) && !mustBeKept(fact))) {
    const sessions = new Set(other.deliveries.map(({ receipt }) => receipt.session));
    for (const kept of candidates) {
      if (kept === other || paired.has(kept) || paired.has(other) || !standsFor(kept, other)) continue;
      const together = sessionsOf(kept.deliveries.filter(({ receipt }) => sessions.has(receipt.session)));
      if (together < FEWEST_SESSIONS) continue;
      paired.add(kept).add(other);
      findings.push({
        kind: 'merge',
        title: 'Merge two facts that say the same',
        reason: `Both were served in ${plural(together, 'session')}. Keeping the fuller one saves ${plural(other.fact.tokens, 'token')} in each.`,
        counts: { sessions: together },
        facts: [other.fact, kept.fact],
        // The host that loads one rule file may not load the other, so then only ctxkit stops sending the line.
        action:
          other.fact.section === 'rules' && other.fact.source !== kept.fact.source
            ? { type: 'mute', key: other.fact.key }
            : toRetire(other.fact),
      });
    }
  }
  return findings;
}
