import { isRecord } from '#platform/collections';
import { nameOf } from '#platform/repo-path';
import { redact, sanitize } from '#platform/secrets';
import { editOf } from '#platform/shell/edits';
import { shellSteps, type ShellStep } from '#platform/shell/line';
import { clip, shellWord } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { CallStep } from '#shared/sessions';

// What the ledger keeps of a command. No pattern finds every secret, so it keeps only what a feature reads.

export type LocatedStep = ShellStep & Pick<CallStep, 'checkout' | 'foreign' | 'worktree'>;

export const LEFT_OUT = '…';

/** Their arguments are text to write, or to look for, and not what to do. */
const TEXT_PROGRAM = /^(echo|printf|cat|tee|g?sed|sd|awk|perl|[ef]?grep|rg|jq|yq|tr|export|read|apply_patch)$/;
const INTERPRETER = /^(python[\d.]*|node|ruby|perl|php|deno|bun)$/;
const PLAIN_WORD = /^-{0,2}[a-z][\w:-]{0,30}$/i;
const SHOWS_FILES = /^(rg|ag|diff|find|xargs|env|printenv|set)$/;
const GIT_SHOWS_FILES = /^(diff|show|log|grep|blame|stash|cat-file|format-patch)$/;
const TROUBLE =
  /error|fail|fatal|panic|exception|denied|refused|not found|no such|cannot|can't|unable|invalid|unknown|undefined|missing|expected|timed out|✗|✖/i;
const PRINTS_OPERANDS = /^(cat|tac|head|tail|nl|less|more|bat|strings|xxd|base64)$/;
/** Their first operand is a pattern or a script, and the others are files. */
const SEARCHES_OPERANDS = /^([ef]?grep|g?sed|awk|jq|yq)$/;
const SHELL = /^(ba|z|da)?sh$|^\(eval\)$/;
/** A shorter line of a call's input may stand in an error by chance. */
const SHORTEST_QUOTE = 6;

function programOf({ words: [program = ''] }: Pick<ShellStep, 'words'>): string {
  return nameOf(program);
}

/** Whether the line carries text on its way into a file, or a script that may hold some. */
function carriesContent(line: string, steps: ShellStep[]): boolean {
  const writes = (step: ShellStep): boolean =>
    step.outputs.some((path) => path !== '/dev/null') ||
    editOf(step.words) !== null ||
    programOf(step) === 'apply_patch';
  const isScript = (step: ShellStep): boolean =>
    INTERPRETER.test(programOf(step)) && step.words.some((word) => /^(-[a-z]*[ce]|--eval|eval)$/.test(word));
  const hasText = steps.some((step) => TEXT_PROGRAM.test(programOf(step)));
  const isFed = line.includes('<<') || steps.some(({ standardInput }) => standardInput !== undefined);
  return isFed || steps.some(isScript) || (hasText && steps.some(writes));
}

/** Which program ran, with its flags and subcommands, and nothing that it was given. */
export function programOnly(words: string[]): string[] {
  const [program = '', ...rest] = words;
  const isKept = (word: string): boolean => !TEXT_PROGRAM.test(nameOf(program)) && PLAIN_WORD.test(word);
  const kept = rest.map((word) => (isKept(word) ? word : LEFT_OUT));
  return [program, ...kept.filter((word, index) => word !== LEFT_OUT || kept[index - 1] !== LEFT_OUT)];
}

/** A value is often known to be secret only by the flag before it, so the words are redacted as one line. */
function redactedWords(words: string[]): string[] {
  const line = words.map((word) => (/^[\w./:@=,+%-]+$/.test(word) ? word : shellWord(word))).join(' ');
  const clean = redact(line);
  return clean === line ? words : (shellSteps(clean)[0]?.words ?? words.slice(0, 1));
}

function storedStep(step: LocatedStep, words: string[], hasFailed: boolean): CallStep {
  const { folder, checkout, foreign, worktree, isMasked, isConditional, isBackground, needsSuccess } = step;
  return {
    words: redactedWords(words.slice(0, LIMITS.storedStepWords)).map((word) => clip(word, LIMITS.storedWordCharacters)),
    folder,
    checkout: checkout && { ...checkout, branch: checkout.branch && redact(checkout.branch) },
    foreign,
    worktree,
    masked: isMasked ?? isConditional ?? isBackground,
    unsure: isConditional ?? (hasFailed ? needsSuccess : undefined),
  };
}

export function stepsAsText(steps: CallStep[]): string {
  const quoted = (word: string): string => (word === LEFT_OUT ? word : shellWord(word));
  const commands = steps.map(({ words }) => words.map(quoted).join(' '));
  // A bare `cat` only hands a here-document on, as to a commit's message.
  const telling = commands.filter((command) => command !== 'cat');
  return (telling.length > 0 ? telling : commands).join('; ');
}

/** A shell line as the timeline names it, and its commands. */
export function storedCommand(
  line: string,
  parsed: LocatedStep[],
  hasFailed: boolean,
): { summary: string; steps: CallStep[] } {
  const hasContent = carriesContent(line, parsed);
  const steps = parsed.slice(0, LIMITS.storedSteps).map((step) => {
    const isContent = hasContent && (TEXT_PROGRAM.test(programOf(step)) || INTERPRETER.test(programOf(step)));
    return storedStep(step, isContent ? programOnly(step.words) : step.words, hasFailed);
  });
  return { summary: hasContent ? stepsAsText(steps) : line, steps };
}

/** Whether a step prints files or the environment. They may lie outside the project, or be named by a variable. */
function showsFiles(step: Pick<ShellStep, 'words'>): boolean {
  const program = programOf(step);
  if (program === 'git') return step.words.some((word) => GIT_SHOWS_FILES.test(word));
  const operands = step.words.slice(1).filter((word) => !/^-|^\+?\d+$/.test(word)).length;
  if (PRINTS_OPERANDS.test(program)) return operands > 0;
  if (SEARCHES_OPERANDS.test(program) && operands > 1) return true;
  return SHOWS_FILES.test(program) || (program.endsWith('grep') && step.words.some((word) => /^-+\w*[rR]/.test(word)));
}

/** `fatal: bad object`, or `cat: a.txt: No such file` from the shell or one of the line's programs. */
function isComplaint(line: string, steps: Pick<ShellStep, 'words'>[]): boolean {
  const speaker = nameOf(/^(\S+): .*: [^:]+$/.exec(line)?.[1] ?? '');
  return /^(fatal|error): /i.test(line) || SHELL.test(speaker) || steps.some((step) => programOf(step) === speaker);
}

/** The lines of text in a tool's input, other than those that name a file. */
function linesGiven(input: unknown): string[] {
  if (typeof input === 'string') return input.split('\n').map((line) => line.replace(/^[+-]/, '').trim());
  if (Array.isArray(input)) return input.flatMap(linesGiven);
  const fields = isRecord(input) ? Object.entries(input) : [];
  return fields.flatMap(([name, value]) => (/path|^file$/i.test(name) ? [] : linesGiven(value)));
}

/** A tool's error may quote the text that it was to write or to replace. */
export function withoutQuotedInput(output: string, input: unknown): string {
  const quotes = linesGiven(input).filter((line) => line.length >= SHORTEST_QUOTE);
  return quotes.sort((a, b) => b.length - a.length).reduce((text, line) => text.replaceAll(line, LEFT_OUT), output);
}

/** The few lines of a failed call's output that say why. Where it printed files, only a program's own complaints. */
export function failureText(
  output: string,
  steps: Pick<ShellStep, 'words'>[],
  readsFiles: boolean,
): string | undefined {
  const half = LIMITS.searchedOutputCharacters / 2;
  const searched = output.length > 2 * half ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  const lines = sanitize(searched, 2 * half + 1)
    .split('\n')
    .filter((line) => /\w/.test(line) && !/^(Exit code:? \d+|Process Group PGID|<\/?untrusted_context)/i.test(line));
  const holdsFiles = readsFiles || steps.some(showsFiles);
  const telling = lines.filter((line) => (holdsFiles ? isComplaint(line, steps) : TROUBLE.test(line)));
  const kept = telling.length > 0 || holdsFiles ? telling.slice(0, LIMITS.storedFailureLines) : lines.slice(-3);
  return kept.map((line) => clip(line.trim(), LIMITS.storedWordCharacters)).join('\n') || undefined;
}
