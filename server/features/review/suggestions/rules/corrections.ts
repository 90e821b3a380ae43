import { factsInRows, rowsHolding } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { hasSource } from '#memory/catalog/sources';
import { promptsOf, workBetween, type PastPrompt } from '#memory/ledger/reports/past-work';
import { CANONICAL_RULES } from '#memory/sources/compiled';
import { groupBy, unique } from '#platform/collections';
import { nameOf } from '#platform/repo-path';
import { shellSteps } from '#platform/shell/line';
import type { Database } from '#platform/sqlite';
import { clip, plural } from '#platform/text';
import { termsOf } from '#platform/words';
import type { Quote } from '#shared/suggestions';
import { NEGATION, type Finding } from '../finding';
import { FEWEST_REPEATS, type History } from './history';
import { flatMapInTurns } from './in-turns';
import { objectionsIn, subjectOf, type Deeds, type Subject } from './objections';

const LONGEST_QUOTE = 200;
const MOST_MENTIONS = 200;

interface Correction {
  subject: Subject;
  quote: Quote;
}

function deedsBetween(ledger: Database, session: string, from: PastPrompt, to: PastPrompt): Deeds | null {
  const work = workBetween(ledger, session, from, to);
  // A call that was refused has no steps or edits on record, and is the plainest thing to object to.
  const commands = work.flatMap(({ kind, summary, call }) =>
    kind === 'run' && call.outcome === 'refused' ? shellSteps(summary) : call.steps,
  );
  const files = work.flatMap(({ kind, call }) => (kind === 'edit' ? call.files : call.edited));
  return work.length > 0 ? { commands: commands.map(({ words }) => words), files } : null;
}

/** A session's first prompt corrects nothing, and neither does one after a turn in which the agent did nothing. */
function correctionsIn(ledger: Database, session: string): Correction[] {
  const prompts = promptsOf(ledger, session);
  return prompts.flatMap((prompt, index) => {
    const [objections, before] = [objectionsIn(prompt.text), prompts[index - 1]];
    const deeds = before && objections.length > 0 && deedsBetween(ledger, session, before, prompt);
    if (!deeds) return [];
    return objections.flatMap((objection) => {
      const subject = subjectOf(objection, deeds);
      const text = clip(objection.sentence, LONGEST_QUOTE);
      return subject ? { subject, quote: { text, session_id: session, event_id: prompt.id, at: prompt.at } } : [];
    });
  });
}

function hasRule({ catalog }: Memory, { kind, label }: Subject): boolean {
  const word = (kind === 'file' ? nameOf(label) : (label.split(' ').at(-1) ?? '')).toLowerCase();
  const terms = [...termsOf(word)];
  // A stem's last letter may not be in the word, as with "dependenci".
  const start = kind === 'word' ? (terms[0] ?? word).slice(0, -1) : word;
  return factsInRows(catalog, rowsHolding(catalog, start, MOST_MENTIONS)).some(({ fact }) => {
    const own = termsOf(fact.content);
    return (fact.isOrder || fact.check || NEGATION.test(fact.content)) && terms.every((term) => own.has(term));
  });
}

/** The rule file that most of these sessions had. */
function homeFor({ readers, record }: History, sessions: string[]): string {
  const files = [...readers]
    .filter(([path]) => hasSource(record.memory.catalog, path))
    .map(([path, own]) => ({ path, count: own.filter(({ id }) => sessions.includes(id)).length }))
    .sort((a, b) => b.count - a.count || a.path.length - b.path.length);
  return files[0]?.path ?? CANONICAL_RULES;
}

/** What people have had to tell agents in several sessions, and no rule says. */
export async function findCorrections(history: History): Promise<Finding[]> {
  const { ledger, memory } = history.record;
  const corrections = await flatMapInTurns(history.sessions, ({ id }) => correctionsIn(ledger, id));
  return [...groupBy(corrections, ({ subject }) => `${subject.kind} ${subject.name}`)].flatMap(([topic, own]) => {
    const quotes = [...new Map(own.map(({ quote }) => [quote.session_id, quote])).values()];
    const subject = own[0]?.subject;
    if (!subject || quotes.length < FEWEST_REPEATS || hasRule(memory, subject)) return [];
    const about = subject.kind === 'word' ? `“${subject.label}”` : `\`${subject.label}\``;
    const said = unique(quotes.map(({ text }) => `“${text}”`));
    const sessions = quotes.map(({ session_id }) => session_id);
    const finding: Finding = {
      kind: 'write_rule',
      topic: [topic],
      title: `People corrected the agent about ${about} in ${plural(quotes.length, 'session')}, and no rule covers it`,
      reason: [...said.slice(0, 2), ...(said.length > 2 ? [`${said.length - 2} more`] : [])].join(' · '),
      counts: { sessions: quotes.length },
      facts: [],
      quotes,
      action: { type: 'write', ctx_path: homeFor(history, sessions) },
    };
    return [finding];
  });
}
