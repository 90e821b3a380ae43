import { nameOf } from '../repo-path';
import { commandsOfFind, invocationOf, scriptIn } from './programs';
import {
  assign,
  changeFolder,
  checkoutOf,
  folderAfter,
  newShell,
  setOptions,
  setVariable,
  valuesOf,
  type ShellState,
} from './state';
import { DEEPEST_NESTING, parseShell, type Chain, type Command, type Part, type Script } from './syntax';

/** One simple command of a shell line, as far as it can be known without running anything. */
export interface ShellStep {
  /**
   * The program and its arguments. Left out are quotes, leading assignments, wrappers such as `sudo`, and an option
   * that only gives the folder: `git -C web commit` is `git commit`. Expansions stay as they are written.
   */
  words: string[];
  /** Targets of `<`. */
  inputs: string[];
  /** Targets of `>` and `>>`. */
  outputs: string[];
  /** Where it runs: relative to the start of the line, which is '', or absolute. Null when that cannot be known. */
  folder: string | null;
  /** Where the shell stands, which `inputs` and `outputs` are relative to. It differs under `git -C` and the like. */
  shellFolder: string | null;
  /** The text of its here-document or here-string, or what `echo` pipes to it. */
  standardInput?: string;
  /** What its words and redirects stand for, where they hold `~` or a variable that the line itself has set. */
  values?: Map<string, string[]>;
  /** The line can exit 0 although this step failed, as when it is piped to `tail`. */
  isMasked?: true;
  /** It may not have run even if the line exited 0, as after `||` or in a branch. */
  isConditional?: true;
  /** It may not have run if the line failed, as after `&&`. */
  needsSuccess?: true;
  /** The line does not wait for it to finish. */
  isBackground?: true;
}

type Marks = Pick<ShellStep, 'isMasked' | 'isConditional' | 'needsSuccess' | 'isBackground'>;

/** What surrounds a command. */
interface Setting {
  marks: Marks;
  depth: number;
  /** A failure here ends the line, if `set -e` is on. Not so in a condition or a subshell whose status is dropped. */
  canStop: boolean;
}

/** They only prepare for what follows, so what comes after their `&&` is taken to run. */
const PREPARES = /^(cd|pushd|popd|echo|printf|export|unset|set|source|\.|mkdir|sleep|true|:)$/;
const TESTS = /^(test|\[)$/;

function marked(setting: Setting, marks: Partial<Record<keyof Marks, boolean>>): Setting {
  const all = { ...setting.marks };
  if (marks.isMasked) all.isMasked = true;
  if (marks.isConditional) all.isConditional = true;
  if (marks.needsSuccess) all.needsSuccess = true;
  if (marks.isBackground) all.isBackground = true;
  return { ...setting, marks: all };
}

/** For commands whose failure nothing hears of. */
function unheard(setting: Setting): Setting {
  return { ...marked(setting, { isMasked: true }), canStop: false };
}

function programOf({ pipeline }: Chain['links'][number]): string {
  const last = pipeline.at(-1);
  return last && last.parts.length === 0 ? (invocationOf(last.words).words[0] ?? 'true') : '';
}

function isFailingExit([program, status = '']: string[]): boolean {
  return program === 'exit' && /^([1-9]\d*|\$\?)$/.test(status);
}

/** Whether it is `exit 1`, or a group that ends so. */
function endsInFailure({ pipeline: [command] }: Chain['links'][number]): boolean {
  const last = command?.parts[0]?.role === 'group' ? command.parts[0].script.at(-1)?.links[0] : undefined;
  return last ? endsInFailure(last) : isFailingExit(command?.words ?? []);
}

function knownValues(words: string[], state: ShellState): Pick<ShellStep, 'values'> {
  const values = new Map<string, string[]>();
  for (const word of words) {
    const known = /^~|\$/.test(word) && valuesOf(word, state);
    if (known) values.set(word, known);
  }
  return values.size > 0 ? { values } : {};
}

class Walk {
  readonly steps: ShellStep[] = [];
  private readonly functions = new Map<string, Part[]>();

  script(script: Script, state: ShellState, outer: Setting): void {
    if (outer.depth > DEEPEST_NESTING) return;
    const setting = { ...outer, depth: outer.depth + 1 };
    for (const [index, chain] of script.entries()) {
      if (state.exit === 'yes') return;
      const here = marked(setting, {
        isConditional: state.exit === 'perhaps',
        needsSuccess: state.exit === 'on failure',
        isBackground: chain.isBackground,
      });
      if (chain.isBackground) this.chain(chain, { ...state }, unheard(here), false);
      else this.chain(chain, state, here, index === script.length - 1);
    }
  }

  private chain({ links }: Chain, state: ShellState, setting: Setting, isLast: boolean): void {
    const lastOr = links.findLastIndex((link) => link.operator === '||' && !endsInFailure(link));
    const lastExit = links.findLastIndex((link) => link.operator === '||' && endsInFailure(link));
    let canHaveFailed = false;
    let isTested = false;
    for (const [index, link] of links.entries()) {
      const isFinal = index === links.length - 1;
      const stops = setting.canStop && (index < lastExit || (state.stopsOnError && isFinal));
      const isHeard = index >= lastOr && (stops || (isLast && !setting.marks.isMasked));
      const isFallback = link.operator === '||';
      const isSkippable = link.operator === '&&' && canHaveFailed;
      const isSkipHeard = index >= lastOr && (index < lastExit || (isLast && !setting.marks.isMasked));
      const isConditional = isFallback || (isSkippable && !isSkipHeard);
      const here = marked(
        { ...setting, marks: { ...setting.marks }, canStop: setting.canStop && isFinal },
        { isConditional, needsSuccess: isSkippable },
      );
      delete here.marks.isMasked;
      const run = (): void =>
        this.pipeline(link.pipeline, state, isHeard && !link.isNegated ? here : marked(here, { isMasked: true }));
      if (isFallback || isTested) this.perhaps(state, run);
      else run();
      const program = programOf(link);
      canHaveFailed ||= !PREPARES.test(program);
      isTested ||= TESTS.test(program);
    }
    if (state.stopsOnError && canHaveFailed && state.exit === 'no') state.exit = 'on failure';
  }

  /** After commands that may not have run, a change of folder among them leaves the folder unknown. */
  private perhaps(state: ShellState, run: () => void): void {
    const { folder } = state;
    run();
    if (state.folder !== folder) state.folder = null;
  }

  private pipeline(commands: Command[], state: ShellState, setting: Setting): void {
    let piped: string | undefined;
    for (const [index, command] of commands.entries()) {
      const isHeard = index === commands.length - 1 || state.hasPipefail;
      const standardInput = command.standardInput ?? piped;
      this.command(
        { ...command, standardInput },
        commands.length > 1 ? { ...state } : state,
        isHeard ? setting : unheard(setting),
      );
      const [program = '', ...rest] = command.words;
      if (/^(echo|printf)$/.test(program)) piped = rest.filter((word) => !/^-[neE]+$/.test(word)).join(' ');
      else piped = program === 'cat' && rest.length === 0 ? standardInput : undefined;
    }
  }

  private parts(parts: Part[], state: ShellState, setting: Setting): void {
    for (const { role, script } of parts) {
      if (role === 'group') this.script(script, state, setting);
      else if (role === 'subshell') this.script(script, { ...state }, this.apart(setting));
      else if (role === 'test') this.script(script, state, unheard(setting));
      else {
        // A loop's status is that of its last round alone, and a branch may be the body of a `while`.
        const inner = marked(setting, { isConditional: role === 'branch', isMasked: true });
        this.perhaps(state, () => this.script(script, state, inner));
      }
    }
  }

  /** Another shell can stop only itself, which matters to the line if its status does. */
  private apart(setting: Setting): Setting {
    return { ...setting, canStop: !setting.marks.isMasked };
  }

  private command(command: Command, state: ShellState, setting: Setting): void {
    const { inputs, outputs, standardInput, parts, defines } = command;
    if (defines !== undefined) {
      this.functions.set(defines, parts);
      return;
    }
    const { words, moves, gitFolder = state.gitFolder } = invocationOf(command.words);
    const [program = '', ...rest] = words;
    // An assignment alone has the status of its last substitution.
    const heard = command.words.length > 0 && words.length === 0 ? command.substitutions.at(-1) : undefined;
    for (const script of command.substitutions)
      this.script(script, { ...state }, script === heard ? this.apart(setting) : unheard(setting));

    const shellFolder = state.folder;
    const moved = moves.reduce((from, move) => folderAfter(from, move, state), shellFolder);
    const folder = gitFolder && nameOf(program) === 'git' ? checkoutOf(moved, gitFolder, state) : moved;
    const inner = scriptIn(words, standardInput);
    const body = this.functions.get(program);
    const step = {
      inputs,
      outputs,
      folder,
      shellFolder,
      ...knownValues([...words, ...inputs, ...outputs], state),
      ...setting.marks,
    };
    if (words.length > 0 && !inner && !body)
      this.steps.push(standardInput === undefined ? { words, ...step } : { words, ...step, standardInput });
    // The redirects of a group or a script, or those that stand alone, belong to no program.
    else if (inputs.length + outputs.length > 0) this.steps.push({ words: ['true'], ...step });

    // A function is followed on its first call only, so that one which calls itself ends.
    this.functions.delete(program);
    if (command.each) setVariable(state, command.each.name, command.each.items);
    this.parts(body ?? parts, state, setting);
    if (inner && program === 'eval') this.script(parseShell(inner.text, setting.depth), state, setting);
    else if (inner) {
      const shell = { ...newShell(), folder, gitFolder, variables: state.variables };
      setOptions(shell, inner.options);
      this.script(parseShell(inner.text, setting.depth), shell, this.apart(setting));
    }
    for (const found of setting.depth > DEEPEST_NESTING ? [] : commandsOfFind(words)) {
      const each = { words: found, inputs: [], outputs: [], substitutions: [], parts: [] };
      this.command(
        each,
        { ...state },
        { ...marked(unheard(setting), { isConditional: true }), depth: setting.depth + 1 },
      );
    }

    const { isConditional, needsSuccess } = setting.marks;
    changeFolder(state, words);
    if (program === 'unset' && rest.includes('GIT_DIR')) state.gitFolder = undefined;
    if (program === 'set') setOptions(state, rest);
    if (/^(export|declare|typeset|)$/.test(program)) assign(state, command.words, !isConditional);
    if (program === 'exit' && !isConditional && !needsSuccess) state.exit = 'yes';
    else if (program === 'exit' && state.exit !== 'perhaps')
      state.exit = isFailingExit(words) ? 'on failure' : 'perhaps';
  }
}

/**
 * The commands that a shell line runs, in order, with those of `$(…)`, `sh -c` and the like. Quoted text, comments,
 * here-documents and a function that is only defined run nothing.
 */
export function shellSteps(line: string): ShellStep[] {
  const walk = new Walk();
  walk.script(parseShell(line), newShell(), { marks: {}, depth: 0, canStop: true });
  return walk.steps;
}
