import { memoized } from '../collections';
import { nameOf } from '../repo-path';
import { shellSteps, type ShellStep } from './line';
import { isShell } from './programs';

/** What stands before a program to find it or to give it an environment. */
const LAUNCHER =
  /^(npx|pnpx|bunx|uvx|(npm|pnpm|yarn|bundle|mise|asdf|rbenv|pyenv) (exec|x|dlx)|(uv|poetry|pipenv|pdm|hatch|pipx) run|python -m)$/;
const LAUNCHER_VALUE = /^(-p|--(package|with|from|python|group|extra|project|env-file))$/;
const INTERPRETER = /^(node|python|ruby|perl|tsx)$/;
/** Options that may stand before a subcommand, and take a value. */
const EARLY_VALUE = /^(-[cFfjnpRw]|--(filter|workspace|file|repo|git-dir|work-tree|namespace|context|config|profile))$/;
const ONLY_TELLS = /^--?(help|version|dry-?run|just-print|list|listTests|list-tests|collect-only|no-run)$/;
const BUILT_IN = /^(install|add|remove|update|upgrade|publish|pack|link|audit|init|exec|use|version)$/;
const PLACEHOLDER = /<[^<>]*>|\{\{?[\w -]+\}\}?|\$\{?\w+\}?|\*+|…|^\.{3}$|^(?:\.?\/)?path\/to\/.*/;
const IN_CAPITALS = /^(?!(\w*HEAD|GET|PUT|POST|PATCH|DELETE|README|LICENSE)$)[A-Z][A-Z_]+$/;
const OPTIONAL = /^(\[.*\](\.{3})?|\.{3}|…)$/;
const MOST_LAUNCHERS = 3;

function isOption(word: string): boolean {
  return /^--?[A-Za-z]/.test(word);
}

const programName = memoized((program) => nameOf(program).replace(/^(python|pip)[\d.]+$/, '$1'), 1000);

/** The program that a launcher such as `npx` or `uv run` starts, with its arguments. Null when there is no launcher. */
function launchedBy([program = '', ...rest]: string[]): string[] | null {
  const name = programName(program);
  let at = LAUNCHER.test(name) ? 0 : 1;
  if (at === 1 && !LAUNCHER.test(`${name} ${rest[0]}`)) return null;
  if (name === 'mise') at = Math.max(at, rest.indexOf('--'));
  while (rest[at]?.startsWith('-')) at += LAUNCHER_VALUE.test(rest[at] ?? '') ? 2 : 1;
  const [launched, ...args] = rest.slice(at);
  return launched === undefined ? null : [launched.replace(/(?<=.)@[^@/]*$/, ''), ...args];
}

/** The words, then what each of their launchers starts. */
export function layersOf(words: string[]): string[][] {
  const layers = [words];
  for (let next = launchedBy(words); next && layers.length <= MOST_LAUNCHERS; next = launchedBy(next))
    layers.push(next);
  return layers;
}

/** One spelling for the ways to say the same thing: `./x.sh` for `bash x.sh`, `npm test` for `npm run test`. */
export function usualForm(words: string[]): string[] {
  const [program = '', ...rest] = words;
  const name = programName(program);
  const at = rest.findIndex((word, index) => !isOption(word) && !EARLY_VALUE.test(rest[index - 1] ?? ''));
  const first = rest[at];
  if (first === undefined) return words;
  const onlyChecks = rest.slice(0, at).some((word) => /^(-[cemnp]|--(check|test|eval))$/.test(word));
  if (!onlyChecks && (isShell(name) || (INTERPRETER.test(name) && /[./]/.test(first))))
    return [first.includes('/') ? first : `./${first}`, ...rest.slice(at + 1)];

  const replaced = (...others: string[]): string[] => [program, ...rest.slice(0, at), ...others, ...rest.slice(at + 1)];
  if (/^(npm|pnpm|bun) i$/.test(`${name} ${first}`)) return replaced('install');
  if (/^(npm|pnpm) t$/.test(`${name} ${first}`)) return replaced('test');
  const script = rest.slice(at + 1).find((word) => !isOption(word));
  if (script === undefined || !/^(r|run|run-script)$/.test(first)) return words;
  if (name === 'npm') return /^(test|start|stop|restart)$/.test(script) ? replaced() : replaced('run');
  const isShort = /^(pnpm|yarn|mise)$/.test(name) || (name === 'bun' && !/^(test|build)$/.test(script));
  return isShort && !BUILT_IN.test(script) ? replaced() : words;
}

function isSameProgram(program: string, known: string): boolean {
  if (!known.includes('/')) return programName(program) === programName(known);
  const [path = '', wanted = ''] = [program, known].map((each) => each.replace(/^\.\//, ''));
  return program.includes('/') && (path === wanted || (path.startsWith('/') && path.endsWith(`/${wanted}`)));
}

function fits(word: string, known: string): boolean {
  if (IN_CAPITALS.test(known)) return true;
  const plain = (text: string): string => text.replace(/^\.\/(?=.)/, '').replace(/(?<=.)\/$/, '');
  const [start = '', ...others] = plain(known).split(PLACEHOLDER);
  if (others.length === 0) return plain(word) === start;
  return plain(word).startsWith(start) && plain(word).endsWith(others.at(-1) ?? '');
}

/** Arguments with `--name=value` as two words, and without a commit's message, which may say anything. */
function argumentsOf([program = '', ...rest]: string[]): string[] {
  const isGit = programName(program) === 'git';
  const short = new Map(isGit ? [['-n', rest.includes('commit') ? '--no-verify' : '']] : []);
  if (isGit && rest.some((word) => /^(push|clean|add|rm|mv)$/.test(word))) {
    short.set('-f', '--force');
    if (!short.get('-n')) short.set('-n', '--dry-run');
  }
  if (programName(program) === 'make') short.set('-n', '--dry-run');
  return rest.flatMap((word, index) => {
    if (isGit && /^(-[a-z]*m|--message)$/.test(rest[index - 1] ?? '')) return ['<message>'];
    // Only these are sure to read `-rf` as two options. To `go`, `-run` is one.
    const isCluster = /^-[A-Za-z]{2,5}$/.test(word) && (isGit || /^(rm|cp|ls|grep|make)$/.test(programName(program)));
    const parts = isCluster
      ? word.match(/\w/g)?.map((letter) => `-${letter}`)
      : /^(-[\w-]+)=(.*)$/s.exec(word)?.slice(1);
    return (parts ?? [word]).map((part) => short.get(part) || part);
  });
}

/** Every known option is there, in any place. The other known words come first among the step's, in order. */
function hasArguments(program: string, args: string[], known: string[]): boolean {
  const left = [...args];
  const operands: string[] = [];
  for (let index = 0; index < known.length; index++) {
    const [word = '', next] = [known[index], known[index + 1]];
    if (word === '--' || OPTIONAL.test(word)) continue;
    if (!isOption(word)) operands.push(word);
    else if (!args.includes(word)) return false;
    else if (next !== undefined && !isOption(next) && operands.length > 0) {
      const at = left.findIndex((each, place) => each === word && left[place + 1] === next);
      if (at >= 0) index += left.splice(at, 2).length - 1;
    }
  }
  let found = 0;
  for (const [index, word] of left.entries()) {
    const wanted = operands[found];
    if (wanted === undefined) break;
    if (isOption(word) || word === '--') continue;
    const before = left[index - 1] ?? '';
    const mayBeValue = found === 0 ? EARLY_VALUE.test(before) : isOption(before);
    if (fits(word, wanted)) found++;
    // `make` takes several targets.
    else if (!mayBeValue && program !== 'make') return false;
  }
  return found === operands.length;
}

function onlyTells(args: string[]): boolean {
  return args.some((word) => ONLY_TELLS.test(word)) || args.at(-1) === '-h';
}

/** Whether a command only asks for help, a version, a list or a dry run. */
export function isInquiry(words: string[]): boolean {
  return onlyTells(argumentsOf(words));
}

function isRunOf(words: string[], known: string[]): boolean {
  const [program = '', wanted = ''] = [words[0], known[0]];
  if (!isSameProgram(program, wanted)) return false;
  const [args, knownArgs] = [argumentsOf(words), argumentsOf(known)];
  return (!onlyTells(args) || onlyTells(knownArgs)) && hasArguments(programName(program), args, knownArgs);
}

/**
 * Whether a step's words are a run of a known command, perhaps with more arguments or in another spelling. A launcher
 * that the known command has is part of it: `uv run pytest` is a run of `pytest`, but not the other way round.
 */
export function runsCommand(words: string[], known: string[]): boolean {
  if (known.length === 0) return false;
  return layersOf(words).some((layer) => isRunOf(layer, known) || isRunOf(usualForm(layer), usualForm(known)));
}

/** The steps of a command as documentation writes it, where `<file>` and `[flags]` are words and not redirects. */
export const documentedSteps: (command: string) => readonly ShellStep[] = memoized((command) => {
  const quoted = command.replaceAll(
    /'[^']*'|"[^"]*"|((?<!<)<[A-Za-z](?:[\w ./:|-]{0,60}[\w.])?>|(?<= )\[[\w<-][\w <>.=|-]{0,60}\])/g,
    (text, placeholder?: string) => (placeholder === undefined ? text : `'${placeholder}'`),
  );
  return shellSteps(quoted);
}, 1000);
