/** One simple command of a shell line, as far as it can be known without running anything. */
export interface ShellStep {
  /** The program and its arguments, without quotes or leading assignments. */
  words: string[];
  /** Targets of `<`. */
  inputs: string[];
  /** Targets of `>` and `>>`. */
  outputs: string[];
  /** The line can exit 0 although this step failed, as when it is piped to `tail`. */
  isMasked?: true;
}

const TOKEN =
  /\d?[<>]&[\d-]*|&?>>?|\d>>?|<+|&&|\|\||[;&|()\n]|#.*|(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\;&|()<>])+/g;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*['"]?(\w+)['"]?/;
const SHELL = /^(.*\/)?(ba|z|da)?sh$/;
const WRAPPER = /^(\w+=.*|sudo|env|time|command|do|then)$/s;

function withoutHereDocuments(line: string): string {
  let ending: string | undefined;
  const kept = line.split('\n').filter((text) => {
    const isBody = ending !== undefined;
    if (!isBody) ending = HERE_DOCUMENT.exec(text)?.[1];
    else if (text.trim() === ending) ending = undefined;
    return !isBody;
  });
  return kept.join('\n');
}

function unquoted(word: string): string {
  return word.replaceAll(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replaceAll(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
  );
}

/** Each operator follows the step of the same index. Only `&&` passes a failure on, and a pipe under `pipefail`. */
function markMasked(steps: ShellStep[], operators: string[]): void {
  const hasPipefail = steps.some(({ words }) => words[0] === 'set' && words.includes('pipefail'));
  const last = steps.findLastIndex(({ words }) => words.length > 0);
  const lastBreak = operators.findLastIndex(
    (operator, index) => operator === '&' || (index < last && /^([;\n]|\|\|)$/.test(operator)),
  );
  for (const [index, step] of steps.entries()) {
    if (index <= lastBreak || (operators[index] === '|' && !hasPipefail)) step.isMasked = true;
  }
}

/** Expansions stay as they are written. The script of `sh -c` is read as steps of its own. */
export function shellSteps(line: string): ShellStep[] {
  let step: ShellStep = { words: [], inputs: [], outputs: [] };
  const steps = [step];
  let target: string[] | null = null;
  const operators: string[] = [];
  for (const token of withoutHereDocuments(line).replaceAll('\\\n', ' ').match(TOKEN) ?? []) {
    if (/^([;&|()\n]|&&|\|\|)$/.test(token)) {
      operators.push(token);
      step = { words: [], inputs: [], outputs: [] };
      steps.push(step);
      target = null;
    } else if (/^[\d&]?>>?$/.test(token)) {
      target = step.outputs;
    } else if (token.startsWith('<')) {
      target = token === '<' ? step.inputs : [];
    } else if (!/^(#|\d?[<>]&)/.test(token)) {
      if (target || step.words.length > 0 || !WRAPPER.test(token)) (target ?? step.words).push(unquoted(token));
      target = null;
    }
  }
  markMasked(steps, operators);
  return steps.flatMap((each) => {
    const [program = '', flag = '', script] = each.words;
    if (SHELL.test(program) && /^-l?c$/.test(flag) && script !== undefined)
      return shellSteps(script).map((inner) => (each.isMasked ? { ...inner, isMasked: true } : inner));
    return program === '' ? [] : [each];
  });
}
