import { unique } from '#platform/collections';

/** A recipe of a justfile, or a target of a Makefile. */
export interface Recipe {
  name: string;
  /** The arguments that it cannot run without. */
  required: string[];
  /** What it depends on, and what it runs. */
  body: string;
}

const RECIPE = /^@?([A-Za-z][\w-]*)([ \t](?:"[^"]*"|'[^']*'|[^:"'#])*)?:(?!=)(.*)/;
const MAKE_RULE = /^([^\s:=#][^:=#]*):(?!:{0,2}=)(.*)/;
const PLAIN_TARGET = /^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u;
/** No declaration is as long, and the patterns need not meet a minified line. */
const LONGEST_LINE = 4096;

function linesOf(text: string): string[] {
  return text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .map((line) => line.slice(0, LONGEST_LINE));
}

function bodyAfter(lines: string[], at: number, dependencies: string): string {
  let end = at + 1;
  while (/^(\s|$)/.test(lines[end] ?? '#')) end++;
  return [dependencies, ...lines.slice(at + 1, end)].join('\n');
}

/** `*rest` and `name=default` may be left out. */
function requiredAmong(parameters: string): string[] {
  const words = parameters.replaceAll(/"[^"]*"|'[^']*'|`[^`]*`|\([^()]*\)/g, '_').replaceAll(/ *= */g, '=');
  return words.split(/\s+/).flatMap((word) => /^\+?\$?([\w-]+)$/.exec(word)?.[1] ?? []);
}

/** Without those that are private. */
export function justRecipes(text: string): Recipe[] {
  let isPrivate = false;
  return linesOf(text).flatMap((line, at, lines) => {
    const [, name, parameters = '', dependencies = ''] = (isPrivate ? null : RECIPE.exec(line)) ?? [];
    isPrivate = line.startsWith('[') && (isPrivate || /[[,] *private *[\],]/.test(line));
    return name ? [{ name, required: requiredAmong(parameters), body: bodyAfter(lines, at, dependencies) }] : [];
  });
}

/** Each target of a rule, except patterns and those that a variable names. */
export function makeTargets(text: string): Recipe[] {
  let isInVariable = false;
  return linesOf(text).flatMap((line, at, lines) => {
    isInVariable = isInVariable ? !/^\s*endef\b/.test(line) : /^((export|override) +)?define\s/.test(line);
    const [, rule = '', dependencies = ''] = isInVariable ? [] : (MAKE_RULE.exec(line) ?? []);
    const written = rule.replaceAll(/\$[({][\w-]+[)}]/g, '%');
    const names = /[$(]/.test(written) ? [] : unique(written.split(/\s+/)).filter((name) => PLAIN_TARGET.test(name));
    return names.map((name) => ({ name, required: [], body: bodyAfter(lines, at, dependencies) }));
  });
}
