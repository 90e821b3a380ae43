import { fieldsOf } from '#memory/catalog/queries';
import { compareText, groupBy } from '#platform/collections';
import { CHAT_WORDS, TASK_WORDS } from '#platform/stop-words';
import { plural } from '#platform/text';
import { splitWords, termsOf } from '#platform/words';
import { FEWEST_SESSIONS, isGuarded, listOf, toUpdate, type Finding } from '../finding';
import type { FactRecord, Sample } from './sample';

const MOST_TAGS = 2;
/** Of the sessions that missed the fact, at least this share used the word. */
const LEAST_COVERAGE = 0.5;
/** Of the sessions that used the word, at least this share missed the fact. */
const LEAST_PRECISION = 0.6;

interface Term {
  term: string;
  written: string;
  sessions: Set<string>;
}

/** The words of the sample's requests, each with the sessions that used it. */
function vocabularyOf({ receipts }: Sample): Term[] {
  const uses = receipts
    .filter(({ kind }) => kind === 'pack' || kind === 'prompt' || kind === 'subagent')
    .flatMap(({ session, request }) => splitWords(request).map((word) => ({ ...word, session })))
    .filter(({ kind, written }) => kind !== 'identifier' && !/^\d|^redacted$/.test(written))
    .filter(({ written }) => !TASK_WORDS.has(written) && !CHAT_WORDS.has(written));
  return [...groupBy(uses, ({ term }) => term)].map(([term, own]) => ({
    term,
    written: own.map(({ written }) => written).reduce((a, b) => (b.length < a.length ? b : a)),
    sessions: new Set(own.map(({ session }) => session)),
  }));
}

/** The fewest words that single out the sessions which missed the fact, and how many of those they reach. */
function chooseTags({ fact, missedBy }: FactRecord, vocabulary: Term[]): { tags: string[]; reached: number } {
  const missed = new Set(missedBy.map(({ session }) => session));
  const own = termsOf(fact.tags.join(' '));
  const hitsOf = ({ sessions }: Term, among: Set<string>): number => [...sessions].filter((id) => among.has(id)).length;
  const telling = vocabulary.filter((each) => {
    const hits = own.has(each.term) ? 0 : hitsOf(each, missed);
    return hits >= FEWEST_SESSIONS / 2 && hits >= each.sessions.size * LEAST_PRECISION;
  });
  const left = new Set(missed);
  const tags: string[] = [];
  while (tags.length < MOST_TAGS) {
    const [best] = telling.sort(
      (a, b) => hitsOf(b, left) - hitsOf(a, left) || a.sessions.size - b.sessions.size || compareText(a.term, b.term),
    );
    if (!best || hitsOf(best, left) < 2) break;
    tags.push(best.written);
    for (const session of best.sessions) left.delete(session);
  }
  return { tags, reached: missed.size - left.size };
}

function judge({ memory }: Sample, record: FactRecord, vocabulary: Term[]): Finding | null {
  const { fact, missedBy } = record;
  const { tags, reached } = chooseTags(record, vocabulary);
  if (reached < missedBy.length * LEAST_COVERAGE) return null;
  const fields = fieldsOf(memory.catalog, fact.id);
  // Scope tags on a contract with no paths would take it away from the rest of its folder.
  const scope = fact.section === 'contracts' && fact.globs.length > 0 ? fields?.scope : undefined;
  const value = scope
    ? { scope: { ...scope, tags: [...scope.tags, ...tags] } }
    : { tags: [...(fields?.tags ?? []), ...tags] };
  const action = toUpdate(fact, value);
  if (!action) return null;
  const said = tags.map((tag) => `\`${tag}\``).join(' or ');
  const involved = [...missedBy, ...record.deliveries.map(({ receipt }) => receipt)];
  return {
    kind: scope ? 'scope' : 'tag',
    title: scope ? `Add ${listOf(tags)} to a contract's scope` : `Tag a fact with ${listOf(tags)}`,
    reason: `Its file was edited without it in ${plural(missedBy.length, 'session')}, and ${reached} of them asked about ${said}.`,
    counts: { sessions: new Set(involved.map(({ session }) => session)).size, missed: missedBy.length },
    facts: [fact],
    action,
  };
}

/** Facts that are often missed by requests which share a word. */
export function findMissed(sample: Sample): Finding[] {
  const often = sample.records.filter(
    ({ fact, missedBy }) => missedBy.length >= FEWEST_SESSIONS && !isGuarded(fact, sample.memory),
  );
  const vocabulary = often.length > 0 ? vocabularyOf(sample).filter(({ sessions }) => sessions.size > 1) : [];
  return often.flatMap((record) => judge(sample, record, vocabulary) ?? []);
}
