import { searchText, termCounts } from '#memory/catalog/full-text';
import { factsInRows } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { compareText, groupBy } from '#platform/collections';
import { isWithin, joinInside } from '#platform/repo-path';
import { shellSteps } from '#platform/shell/line';
import { documentedSteps, layersOf, runsCommand, usualForm } from '#platform/shell/match';
import { termsOf } from '#platform/words';
import type { Ranked } from './ranking/ranked';
import { unscored } from './selection';

const MOST_STEPS = 10;
const MATCHES_FOR_A_STEP = 100;
const WARNING_SECTIONS = new Set(['gotchas', 'contracts', 'rules']);
/** Their first argument only introduces the one that says what runs. */
const RUNS_ANOTHER = /^(run|exec|compose|-m)$/;
const EVERYDAY_PROGRAM = /^(cd|pushd|popd|ls|echo|printf|pwd|true|test|cat|head|tail|sed|nl|grep|rg|find|wc|sort)$/;

/** Whether the text names the command, such as `pnpm test`, or has its program alone in a code span. */
function mentions(content: string, name: string[]): boolean {
  const [program = ''] = name;
  if (content.includes(`\`${program}\``)) return true;
  if (name.length === 1 && /^[a-z]+$/.test(program)) return content.includes(`\`${program} -`);
  const words = content.split(/[\s`"'(),;]+/).map((word) => word.replace(/^\.\//, '').replace(/[.:!?]$/, ''));
  return words.some((_, start) => name.every((word, offset) => words[start + offset] === word));
}

function commandName([program = '', ...rest]: string[]): string[] {
  const length = RUNS_ANOTHER.test(rest[0] ?? '') ? 2 : Number(/^\w[\w:-]*$/.test(rest[0] ?? ''));
  return [program, ...rest.slice(0, length)].map((word) => word.replace(/^\.\//, ''));
}

function isRunOf(words: string[], command: string): boolean {
  return documentedSteps(command).some((known) => known.words.length > 1 && runsCommand(words, known.words));
}

/** A folder's rule holds for a command that runs in the folder, or names it. A `.ctx` also warns those who run it from above. */
function reaches(fact: Fact, line: string, places: string[]): boolean {
  const folders = fact.globs.length > 0 ? fact.patterns.map(({ base }) => base) : [fact.folder];
  const named = places.flatMap((place) => line.split(/[\s'"=;]+/).flatMap((word) => joinInside(place, word) ?? []));
  const isAbove = (folder: string): boolean =>
    fact.section !== 'rules' && places.some((place) => isWithin(folder, place));
  return folders.some((folder) => isAbove(folder) || [...places, ...named].some((path) => isWithin(path, folder)));
}

function warns(fact: Fact): boolean {
  return WARNING_SECTIONS.has(fact.section) && fact.isRule;
}

/** Gotchas, contracts and rules that mention a command in this shell line, whose steps run in `places`. */
export function selectForCommand({ catalog }: Memory, line: string, places: string[]): Ranked[] {
  const runs = shellSteps(line)
    .flatMap(({ words }) => layersOf(words))
    .map((words) => ({ words, name: commandName(usualForm(words)) }))
    .filter(({ name: [program = ''] }) => !EVERYDAY_PROGRAM.test(program));
  return [...groupBy(runs, ({ name }) => name.join(' ')).values()].slice(0, MOST_STEPS).flatMap((same) => {
    const name = same[0]?.name ?? [];
    const isNamedIn = ({ content, commands }: Fact): boolean =>
      mentions(content, name) ||
      same.some(
        ({ words }) => mentions(content, commandName(words)) || commands.some((command) => isRunOf(words, command)),
      );
    const terms = [...termsOf(name.join(' ').slice(0, 200))].sort(compareText);
    const hits = searchText(catalog, 'facts', termCounts(catalog, 'facts', terms), MATCHES_FOR_A_STEP);
    return factsInRows(
      catalog,
      hits.map(({ row }) => row),
    )
      .filter(({ fact }) => warns(fact) && isNamedIn(fact) && reaches(fact, line, places))
      .map(({ fact }) =>
        unscored(fact, 'TEXT_MATCH', { words: name.filter((word) => fact.content.includes(word)) }, 1),
      );
  });
}
