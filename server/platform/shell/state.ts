import { homedir } from 'node:os';
import { posix } from 'node:path';
import { ASSIGNMENT, gitFolderIn } from './programs';

/** What a shell carries from one command to the next. A subshell gets a shallow copy, so no part changes in place. */
export interface ShellState {
  folder: string | null;
  /** Where `cd -` goes. */
  previous: string | null;
  pushed: { folder: string | null; below: ShellState['pushed'] } | null;
  /** A loop's variable has several values. */
  variables: ReadonlyMap<string, string[]>;
  /** `GIT_DIR`, as it was written. */
  gitFolder?: string;
  stopsOnError: boolean;
  hasPipefail: boolean;
  /** Whether an `exit` has ended it, or may have. */
  exit: 'no' | 'on failure' | 'perhaps' | 'yes';
}

// These keep a line that doubles a variable, or descends without end, from taking more than linear time.
const LONGEST_PATH = 500;
const MOST_VARIABLES = 32;
const MOST_VALUES = 32;

export function newShell(): ShellState {
  const variables = new Map([['HOME', [homedir()]]]);
  return { folder: '', previous: null, pushed: null, variables, stopsOnError: false, hasPipefail: false, exit: 'no' };
}

/** What a word stands for with the line's own variables filled in, or null when it needs more than those. */
export function valuesOf(word: string, { variables }: ShellState): string[] | null {
  if (word.length > LONGEST_PATH) return null;
  let values = [''];
  for (const part of word.replace(/^~(?=\/|$)/, '$HOME').split(/(\$\w+|\$\{\w+\})/)) {
    const options = part.startsWith('$') ? variables.get(part.replaceAll(/[${}]/g, '')) : [part];
    if (!options || values.length * options.length > MOST_VALUES) return null;
    values = values.flatMap((start) => options.map((option) => start + option));
  }
  return values.some((value) => /^~|[$`]/.test(value) || value.length > LONGEST_PATH) ? null : values;
}

export function setVariable(state: ShellState, name: string, written: string[] | null): void {
  const values = written?.map((word) => valuesOf(word, state));
  const variables = new Map(state.variables);
  variables.delete(name);
  const isKnown = values && values.length > 0 && !values.includes(null) && variables.size < MOST_VARIABLES;
  state.variables = isKnown
    ? variables.set(
        name,
        values.flatMap((each) => each ?? []),
      )
    : variables;
}

export function folderAfter(from: string | null, written: string | null, state: ShellState): string | null {
  const [target, other] = (written === null ? null : valuesOf(written, state)) ?? [];
  if (target === undefined || other !== undefined || /[*?{]/.test(target)) return null;
  const start = /^(\/|[A-Za-z]:[\\/])/.test(target) ? '' : from;
  if (start === null) return null;
  const folder = posix.join(start, target).replace(/(?<=.)\/$/, '');
  return folder.length > LONGEST_PATH ? null : folder.replace(/^\.$/, '');
}

/** Git that is given a repository acts as it would in the checkout of that one. A bare repository has none. */
export function checkoutOf(from: string | null, gitFolder: string, state: ShellState): string | null {
  const named = folderAfter(from, gitFolder, state);
  return named !== null && posix.basename(named) === '.git' ? posix.dirname(named).replace(/^\.$/, '') : null;
}

export function setOptions(state: ShellState, options: string[]): void {
  for (const [index, word] of options.entries()) {
    if (!/^[-+][a-z]+$/i.test(word)) continue;
    const named = word.endsWith('o') ? options[index + 1] : undefined;
    if (word.includes('e') || named === 'errexit') state.stopsOnError = word.startsWith('-');
    if (named === 'pipefail') state.hasPipefail = word.startsWith('-');
  }
}

export function assign(state: ShellState, words: string[], isCertain: boolean): void {
  state.gitFolder = gitFolderIn(words) ?? state.gitFolder;
  for (const word of words.filter((each) => ASSIGNMENT.test(each))) {
    const name = /^\w+/.exec(word)?.[0] ?? '';
    setVariable(state, name, isCertain && word[name.length] === '=' ? [word.slice(name.length + 1)] : null);
  }
}

/** Follows `cd`, `pushd` and `popd`. Each is taken to succeed. */
export function changeFolder(state: ShellState, [program, ...rest]: string[]): void {
  if (program !== 'cd' && program !== 'pushd' && program !== 'popd') return;
  const { folder, previous, pushed } = state;
  const target = rest.find((word) => !/^-[LPe-]$/.test(word));
  state.previous = folder;
  if (program === 'popd') {
    state.folder = target === undefined && pushed ? pushed.folder : null;
    state.pushed = pushed?.below ?? null;
    return;
  }
  if (program === 'pushd') state.pushed = { folder, below: pushed };
  if (target === '-') state.folder = previous;
  else if (program === 'pushd' && /^[-+]/.test(target ?? '+')) state.folder = null;
  else state.folder = folderAfter(folder, target ?? '~', state);
}
