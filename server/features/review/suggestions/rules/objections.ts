import { nameOf } from '#platform/repo-path';
import { CHAT_WORDS, TASK_WORDS } from '#platform/stop-words';
import { splitWords, termsOf } from '#platform/words';

// Most prompts steer one task, and are no matter for a rule. So only a few plain ways to object count, in English.

/** What the agent ran or edited, or tried to, in the turn that a prompt answers. */
export interface Deeds {
  commands: string[][];
  files: string[];
}

/** What an objection is about. */
export interface Subject {
  kind: 'command' | 'file' | 'word';
  /** The same for each objection to the same thing. */
  name: string;
  label: string;
}

export interface Objection {
  sentence: string;
  /** The words after "do not", "you forgot to" and the like. */
  rest: string;
  /** It is an objection only if it names something that the agent did. "No problem" is none. */
  needsDeed: boolean;
  /** `rest` begins with a verb. */
  hasVerb: boolean;
}

const FILLER = String.raw`^(?:(?:no|nope|but|and|also|please|ok|okay|wait|just|again)\b[\s,!:-]*)*`;
const FORMS: [opening: string, needsDeed: boolean, hasVerb: boolean][] = [
  [
    String.raw`(?:(?:we|you) (?:should )?)?never (?!mind)|do(?:n['’]?t| not)(?: ever)? (?!we |you |i |worry|know|think|forget)`,
    false,
    true,
  ],
  [
    String.raw`(?:you|we) should(?:n['’]?t| not) |(?:stop|quit|you keep) (?=\w+ing\b)|i (?:told|asked) you (?:not )?to `,
    false,
    true,
  ],
  [String.raw`you forgot to |do(?:n['’]?t| not) forget to |(?:(?:we|you) (?:should )?)?always `, false, true],
  [String.raw`you forgot |no more |no (?=[\w -]{1,30},? please\W*$)`, false, false],
  [String.raw`no |not |why (?:did|are|do) you |we do(?:n['’]?t| not) `, true, false],
  [String.raw`(?:use|run|we use|prefer) .{1,60}?\b(?:not|instead of|rather than) `, false, false],
];
const PATTERNS = FORMS.map(([opening, needsDeed, hasVerb]) => ({
  pattern: new RegExp(`${FILLER}(?:${opening})(.+)`, 'i'),
  needsDeed,
  hasVerb,
}));
const ONLY_NOW = /\b(yet|for now|this time|right now|until|today)\b/i;
/** A longer prompt is a plan, or pasted text. */
const LONGEST_PROMPT = 600;

export function objectionsIn(prompt: string): Objection[] {
  if (prompt.length > LONGEST_PROMPT) return [];
  return prompt.split(/(?<=[.!?])\s+|\n+/).flatMap((written) => {
    const sentence = written.trim();
    if (ONLY_NOW.test(sentence)) return [];
    const clauses = [sentence, ...sentence.split(/[,;] | [-–—] /).slice(1)];
    const found = clauses.flatMap((clause) =>
      PATTERNS.flatMap(({ pattern, ...form }) => {
        const rest = pattern.exec(clause)?.[1]?.split(/[,;] | [-–—] /)[0];
        return rest ? { sentence, rest, ...form } : [];
      }),
    );
    return found.slice(0, 1);
  });
}

/** Programs that say nothing without the word after them. */
const HAS_SUBCOMMANDS = /^(git|gh|go|cargo|docker|kubectl|make|just|mise)$/;
/** Any prompt may hold these words, and any turn these commands. */
const EVERYDAY = /^(cat|cd|echo|find|head|ls|read|set|sort|tail|test|true|wait|which)$/;
const OPENING_WORDS = 4;

function commandIn(rest: string, [path = '', ...args]: string[]): string | null {
  const opening = rest.split(/\s+/).slice(0, OPENING_WORDS).join(' ');
  const terms = termsOf(opening);
  const isSaid = (word: string): boolean => {
    const own = [...termsOf(word)];
    return own.length > 0 && own.every((term) => terms.has(term));
  };
  const program = nameOf(path);
  if (!HAS_SUBCOMMANDS.test(program)) return !EVERYDAY.test(program) && isSaid(program) ? program : null;
  const task = args.find((word) => word !== 'run' && /^[a-z][\w:-]*$/.test(word)) ?? '';
  const flag = args.find((word) => word.startsWith('--') && isSaid(word));
  const command = [program, ...(args[0] === 'run' ? ['run'] : []), task].join(' ');
  if (flag) return `${command} ${flag}`;
  // "Do not add comments" is not about `git add`.
  return isSaid(task) && (isSaid(program) || !TASK_WORDS.has(task)) ? command : null;
}

/** The command or file of the agent's that it names, or else the first word that tells what it is about. */
export function subjectOf({ rest, needsDeed, hasVerb }: Objection, { commands, files }: Deeds): Subject | null {
  const words = rest.split(/[\s`'"]+/).map((word) => word.replace(/[.!?]+$/, ''));
  const file = files.find((path) => words.includes(path) || words.includes(nameOf(path)));
  if (file) return { kind: 'file', name: file, label: file };
  const [command] = commands.flatMap((each) => commandIn(rest, each) ?? []).sort((a, b) => b.length - a.length);
  if (command) return { kind: 'command', name: command, label: command };
  if (needsDeed) return null;
  const object = rest.split(/\s+/).slice(hasVerb ? 1 : 0, OPENING_WORDS);
  const word = splitWords(object.join(' ')).find(
    ({ written }) =>
      !CHAT_WORDS.has(written) && !TASK_WORDS.has(written) && !/^(\d|redacted$|one$|many$)/.test(written),
  );
  return word ? { kind: 'word', name: word.term, label: word.written } : null;
}
