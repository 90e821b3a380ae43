import type { Happening } from './history';

// The user's word outranks a rule file, so what they asked for is no break.

const AGREES =
  /^\W*(y|yes|yep|yeah|yup|ok|okay|sure|please do|do it|do that|go|proceed|continue|lgtm|sounds good|\d)\b/i;
const NOT_ENGLISH = /(?!\p{ASCII})\p{L}/u;
const REMOVES =
  /\b(remove|delete|drop|strip|replace|avoid|rid of|instead of|rather than|no|not)\b(?!.*\b(with|by|add|use)\b)/;
const WRITES = /\b(add|use|using|put|insert|write|import|cast|type|with|as|an?)\b(\W+\w+){0,2}\W*$/;
const WARNING = /\b(never|do not|don['’]?t|without)\b.*?(?=, (just|so)\b| but\b|$)/g;
const RUNS_SKILL = /^\s*(\/[\w:-]+(\s|$)|<command-)/;
/** Any other "check" is a verb, or a condition in the code, as in "skip the null check". */
const CHECKS =
  /\b(tests?|lint\w*|checks|(the|type|run|make|just|yarn|pnpm|cargo)[ -]?check|ci|format\w*|build\w*|hooks?)\b/i;
const WAIVER = new RegExp(
  String.raw`\b(skip|without|no need (to|for)|don['’]?t (run|bother)|do not run|already r[au]n)\b[^.\n]{0,30}${CHECKS.source}`,
  'i',
);
const GO_AHEAD =
  /^\W*((y|yes|yep|yeah|yup|ok|okay|sure|please|thanks|do (it|that)|go( on| ahead)?|carry on|keep going|proceed|continue|lgtm|sounds good|\d)\b\W*)+$/i;

function promptsIn(history: Happening[]): (string | null)[] {
  return history.filter((each) => each.type === 'prompt').map(({ text }) => text);
}

/** The user's sentences in lower case, without the parts that warn against something. */
function askingIn(history: Happening[]): string[] {
  const sentences = promptsIn(history).flatMap((text) => text?.toLowerCase().split(/[.!?;]\s|\n/) ?? []);
  return sentences.map((sentence) => sentence.replaceAll(WARNING, ''));
}

/** Whether a prompt has all the words of one of these phrases, and does not warn against them. */
export function wasNamed(history: Happening[], phrases: string[][]): boolean {
  const asking = askingIn(history);
  const isIn = (sentence: string, word: string): boolean =>
    word.length > 3 ? sentence.includes(word) : sentence.split(/[^\w-]+/).includes(word);
  return phrases.some(
    (words) => words.length > 0 && asking.some((sentence) => words.every((word) => isIn(sentence, word.toLowerCase()))),
  );
}

/** Whether a prompt names this code, given as its literal parts, and not as something to be rid of. */
export function wasCodeAsked(history: Happening[], parts: string[]): boolean {
  // People write "console logs" for `console.log`, and "cast it to any" for `as any`.
  const [name = '', ...others] = parts.flatMap((part) => part.toLowerCase().match(/\b(?!as \w)\w+/g) ?? []);
  const isPlainWord = /^[a-z]+$/.test(name) && others.length === 0;
  return askingIn(history).some((sentence) => {
    const at = name === '' ? sentence.indexOf(parts[0] ?? '') : sentence.search(new RegExp(`\\b${name}s?\\b`));
    const before = sentence.slice(Math.max(0, at - 40), at);
    if (at < 0 || !others.every((word) => sentence.includes(word)) || REMOVES.test(before)) return false;
    // A word such as `any` or `print` stands in many a sentence by chance.
    return !isPlainWord || WRITES.test(before) || /^\w+[(!`]/.test(sentence.slice(at));
  });
}

/** Whether a prompt gives this very text in quotes, as when the user dictates a commit's subject. */
export function wasDictated(history: Happening[], text: string): boolean {
  const quotes = ['""', "''", '``', '“”'].map(([open, close]) => `${open}${text}${close}`);
  return promptsIn(history).some((prompt) => quotes.some((quote) => prompt?.includes(quote)));
}

/** For a rule that leaves room for asking. A bare "yes" answers a question of the agent's that the record lacks. */
export function mayHaveAsked(history: Happening[], words: string[]): boolean {
  const prompts = promptsIn(history);
  const isUnclear = (text: string | null): boolean =>
    text === null || AGREES.test(text) || NOT_ENGLISH.test(text) || RUNS_SKILL.test(text);
  const phrases = words.map((word) => [word]);
  return isUnclear(prompts.at(-1) ?? null) || history.some(({ type }) => type === 'gap') || wasNamed(history, phrases);
}

/**
 * Whether the user let the agent off its checks. A waiver is for the work in hand: it ends when a later prompt speaks of
 * the checks, or when one that is more than a go-ahead leads to an edit.
 */
export function wasExcused(history: Happening[]): boolean {
  let [isExcused, isNewRequest] = [false, false];
  for (const each of history) {
    if (each.type === 'edit' && isNewRequest) isExcused = false;
    if (each.type !== 'prompt') continue;
    const text = each.text ?? '';
    const isWaiver = WAIVER.test(text);
    if (CHECKS.test(text)) isExcused = isWaiver;
    isNewRequest = !isWaiver && !GO_AHEAD.test(text);
  }
  return isExcused;
}
