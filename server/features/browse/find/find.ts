import { isIgnored } from '#features/packs/exclusions';
import { searchFacts } from '#features/packs/search';
import { Board } from '#features/packs/work-items/board';
import { allFiles } from '#memory/catalog/paths';
import { factsInRows, factTexts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import { summarize } from '#memory/fact';
import { findTracker } from '#memory/trackers/locate';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { matchesAny } from '#platform/path-pattern';
import { nameOf } from '#platform/repo-path';
import type { FactSummary } from '#shared/packs';
import type { FindQuery, Found } from '#shared/search';
import { SETTING_KEYS, SETTINGS } from '#shared/settings';
import { wordTest, type WordTest } from '#shared/word-test';

const MOST_CONSIDERED = 100;

function trueFirst<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  return [...items.filter(test), ...items.filter((item) => !test(item))];
}

/** Those that hold what was typed come first, and among them those that the search ranks. */
function factsFor(memory: Memory, ranked: FactSummary[], matches: WordTest): FactSummary[] {
  const rows = factTexts(memory.catalog).flatMap(([row, text]) => (matches(text) ? row : []));
  const holding = factsInRows(memory.catalog, rows.slice(0, MOST_CONSIDERED))
    .filter(({ fact }) => !isIgnored(fact, memory))
    .sort((a, b) => rows.indexOf(a.row) - rows.indexOf(b.row))
    .map(({ fact }) => summarize(fact));
  const byId = new Map([...ranked, ...holding].map((fact) => [fact.id, fact]));
  return trueFirst([...byId.values()], ({ context, content }) => matches(`${context} ${content}`));
}

function filesFor({ catalog, survey }: Memory, matches: WordTest): Found['files'] {
  const sources = new Set(sourcePaths(catalog));
  const paths = unique([...sources, ...allFiles(catalog)])
    .filter((path) => matches(path) && !matchesAny(survey.neverRead, path))
    .sort((a, b) => Number(sources.has(b)) - Number(sources.has(a)) || a.length - b.length);
  return trueFirst(paths, (path) => matches(nameOf(path))).map((path) => ({ path, is_source: sources.has(path) }));
}

function itemsFor(memory: Memory, matches: WordTest): Found['items'] {
  try {
    const location = findTracker(memory.repository);
    const items = location ? [...new Board(memory, location).tracker.items.values()] : [];
    const matching = items.filter(({ id, title }) => matches(`${id} ${title}`));
    return trueFirst(matching, ({ phase }) => phase !== 'closed').map(({ id, title, status }) => ({
      id,
      title,
      status,
    }));
  } catch (error) {
    // The Work page says what is wrong with the tracker. Everything else can still be found.
    if (error instanceof CtxkitError) return [];
    throw error;
  }
}

function settingsFor(matches: WordTest): Found['settings'] {
  const keys = SETTING_KEYS.filter((key) => matches(`${key} ${SETTINGS[key][1]}`));
  return trueFirst(keys, matches).map((key) => ({ key, description: SETTINGS[key][1] }));
}

/** For someone who is still typing: facts, files, work items and settings, by any part of their words. */
export async function find(workspace: Workspace, { text, limit }: FindQuery): Promise<Found> {
  const matches = wordTest(text);
  const { results } = await searchFacts(workspace, { query: text, limit: MOST_CONSIDERED, offset: 0 });
  return workspace.withMemory((memory) => ({
    facts: factsFor(memory, results, matches).slice(0, limit),
    files: filesFor(memory, matches).slice(0, limit),
    items: itemsFor(memory, matches).slice(0, limit),
    settings: settingsFor(matches).slice(0, limit),
  }));
}
