import { nameOf } from '../repo-path';

/** A program and its arguments, and the folders that its options move it through. A null one cannot be known. */
export interface Invocation {
  words: string[];
  moves: (string | null)[];
  /** The repository that it names for git, by `GIT_DIR=` or `--git-dir`. */
  gitFolder?: string;
}

export const ASSIGNMENT = /^[A-Za-z_]\w*(\[\w*\])?\+?=/;

const NONE = /^$/;

/** Programs that run the rest of their words, each with its options that take a value. */
const WRAPPERS = new Map([
  ['sudo', /^(-[A-Za-z]*[CDgpRTUu]|--(user|group|chdir))$/],
  ['doas', /^-[Cu]$/],
  ['env', /^(-[uC]|--(unset|chdir))$/],
  ['time', /^(-[fo]|--(format|output))$/],
  ['timeout', /^(-[ks]|--(kill-after|signal))$/],
  ['gtimeout', /^(-[ks]|--(kill-after|signal))$/],
  ['nice', /^(-n|--adjustment)$/],
  ['ionice', /^-[cn]$/],
  ['stdbuf', /^-[ioe]$/],
  ['caffeinate', /^-[tw]$/],
  ['xargs', /^(-[0rt]*[adEIJLnPs]|--(arg-file|delimiter|max-args|max-procs))$/],
  ['exec', /^-a$/],
  ['nohup', NONE],
  ['setsid', NONE],
  ['command', NONE],
  ['builtin', NONE],
]);

/** The option with which a program starts in another folder. */
const FOLDER_OPTIONS = new Map([
  ['git', /^-C$/],
  ['go', /^-C$/],
  ['cargo', /^-C$/],
  ['ninja', /^-C$/],
  ['make', /^(-C|--directory)$/],
  ['poetry', /^(-C|--directory)$/],
  ['uv', /^--directory$/],
  ['npm', /^(-C|--prefix)$/],
  ['pnpm', /^(-C|--dir|--prefix)$/],
  ['yarn', /^--cwd$/],
  ['bun', /^--cwd$/],
  ['mise', /^(-C|--cd)$/],
  ['task', /^(-d|--dir)$/],
  ['composer', /^(-d|--working-dir)$/],
  ['terraform', /^-chdir$/],
]);

/** With these it runs in packages that are chosen by name, wherever they are. */
const PACKAGE_OPTIONS = new Map([
  ['npm', /^(-ws?|--workspaces?)$/],
  ['pnpm', /^(-[Frw]|--(filter|recursive|workspace-root))$/],
  ['yarn', /^workspaces?$/],
  ['bun', /^(-F|--filter)$/],
]);

/** Splits `--name=value`, and the `-Cvalue` of a folder. */
function optionIn(word: string): { name: string; value?: string } {
  const [, name = word, value] = /^(-C(?!=)|-[\w-]+=)(.+)$/s.exec(word) ?? [];
  return { name: name.replace(/=$/, ''), value };
}

function withoutWrappers(words: string[]): Invocation {
  const moves: Invocation['moves'] = [];
  let at = 0;
  for (;;) {
    while (ASSIGNMENT.test(words[at] ?? '')) at++;
    const start = at;
    const program = nameOf(words[at] ?? '');
    const takesValue = WRAPPERS.get(program);
    if (!takesValue) return { words: words.slice(at), moves };
    for (at++; words[at]?.startsWith('-'); at++) {
      const { name, value = takesValue.test(name) ? words[++at] : undefined } = optionIn(words[at] ?? '');
      const onlyAsks = /^--(help|version)$/.test(name) || /^(command -p?[vV]|sudo -l)$/.test(`${program} ${name}`);
      if (onlyAsks) return { words: words.slice(start), moves };
      if (value !== undefined && /^(env -C|sudo -D|\w+ --chdir)$/.test(`${program} ${name}`)) moves.push(value);
    }
    if (program.endsWith('timeout')) at++;
    if (at >= words.length) return { words: words.slice(start), moves };
  }
}

export function gitFolderIn(assignments: string[]): string | undefined {
  return assignments.findLast((word) => word.startsWith('GIT_DIR='))?.slice('GIT_DIR='.length);
}

/** What a simple command runs in the end, without the options that only say where. */
export function invocationOf(written: string[]): Invocation {
  const { words, moves } = withoutWrappers(written);
  let gitFolder = gitFolderIn(written.slice(0, written.length - words.length));
  const program = nameOf(words[0] ?? '');
  const folderOption = FOLDER_OPTIONS.get(program);
  if (!folderOption) return { words, moves, gitFolder };

  const kept = words.slice(0, 1);
  let choosesPackage = false;
  let operands = 0;
  let at = 1;
  // Later options belong to a git subcommand, or to the script that is run.
  const mostOperands = /^(make|ninja|npm|task|composer)$/.test(program) ? Infinity : Number(program !== 'git');
  for (; at < words.length && words[at] !== '--' && operands <= mostOperands; at++) {
    const word = words[at] ?? '';
    const { name, value } = optionIn(word);
    choosesPackage ||= PACKAGE_OPTIONS.get(program)?.test(name) ?? false;
    if (folderOption.test(name)) moves.push(value ?? words[++at] ?? null);
    else if (program === 'git' && name === '--git-dir') gitFolder = value ?? words[++at];
    else {
      if (!word.startsWith('-') && kept.at(-1) !== '-c') operands++;
      kept.push(word);
    }
  }
  return { words: kept.concat(words.slice(at)), moves: choosesPackage ? [null] : moves, gitFolder };
}

export function isShell(program: string): boolean {
  return /^(ba|z|da|k)?sh$/.test(nameOf(program));
}

/** The script that `sh -c`, `eval` or a shell's standard input holds, and the options that it starts with. */
export function scriptIn(
  [program = '', ...rest]: string[],
  input?: string,
): { text: string; options: string[] } | null {
  if (program === 'eval') return { text: rest.join(' '), options: [] };
  if (!isShell(program)) return null;
  const operand = rest.findIndex((word, index) => !/^[-+]/.test(word) && !/^[-+][a-z]*o$/i.test(rest[index - 1] ?? ''));
  const options = operand < 0 ? rest : rest.slice(0, operand);
  const has = (letter: string): boolean => options.some((word) => /^-[a-z]+$/.test(word) && word.includes(letter));
  const text = has('c') ? rest[operand] : operand < 0 || has('s') ? input : undefined;
  return text === undefined || has('n') ? null : { text, options };
}

/** The commands that `find` runs on what it finds. */
export function commandsOfFind([program = '', ...rest]: string[]): string[][] {
  if (nameOf(program) !== 'find') return [];
  const commands: string[][] = [];
  let open: string[] | null = null;
  for (const word of rest) {
    if (open && (word === ';' || word === '+')) open = null;
    else if (open) open.push(word);
    else if (word === '-exec') commands.push((open = []));
  }
  return commands;
}
