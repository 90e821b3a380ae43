import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { bodyText, headingText, labelText, SHORTEST_LABEL, WORK_SECTION_MARK } from '#memory/fact-text';
import type { Concern } from '#memory/trackers/concern';
import type { TrackerLocation } from '#memory/trackers/format';
import { findTracker, trackerHolding } from '#memory/trackers/locate';
import { compareText, groupBy, unique } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { isWithin } from '#platform/repo-path';
import { isBusy } from '#platform/sqlite';
import { uptime } from '#platform/time';
import { WORK_LIMITS } from '#shared/limits/work';
import type { WorkItem } from '#shared/work';
import type { Query } from '../ranking/query';
import type { Ranked } from '../ranking/ranked';
import { Board, byPriority, isRepositoryPath } from './board';
import { byPhase } from './neighborhood';
import { brief, headlineOf, isTopic, say, workFact } from './statements';

const ID_LIKE = /\w+(?:[-.]\w+)+/g;
const READ_CHARACTERS = 20_000;
const DESCRIPTION_CHARACTERS = 200;
const MOST_LISTED = 3;
const MOST_PARSING_MS = 250;

function listed(names: string[]): string {
  const more = names.length - MOST_LISTED;
  return `${names.slice(0, MOST_LISTED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** An open item in an ordinary pack. It was never counted, so it costs its bytes. */
function itemFact(board: Board, item: WorkItem): Fact {
  const [waitsFor, files] = [board.graph.waitsFor(item), board.linksOf(item).filter(isRepositoryPath)];
  const lines = [
    `Work item ${headlineOf(item)}`,
    brief(board.textOf(item).description, DESCRIPTION_CHARACTERS),
    waitsFor.length > 0 && `Waits for ${listed(waitsFor)}.`,
    item.blocked_reason !== null && `Blocked: ${brief(item.blocked_reason, DESCRIPTION_CHARACTERS)}`,
    files.length > 0 && `Files: ${listed(files)}`,
    board.tracker.unkeptSince !== null && `From an export that may be out of date: check with \`bd show ${item.id}\`.`,
  ];
  const fact = workFact(item, item.id, { text: lines.filter(Boolean).join('\n'), files });
  const [label, heading] = [labelText(fact.id.slice(0, SHORTEST_LABEL)), headingText(item.source)];
  const framing = { label: Buffer.byteLength(label), context: 0, heading: Buffer.byteLength(heading) };
  return { ...fact, tokens: Buffer.byteLength(bodyText(fact.content)), framing };
}

/** Null when a command is filling the cache, and the caller is a hook that cannot wait for it. */
function boardInTime(memory: Memory, location: TrackerLocation, concern: Omit<Concern, 'deadline'>): Board | null {
  const deadline = memory.deadline && Math.min(memory.deadline, uptime() + MOST_PARSING_MS);
  try {
    return new Board(memory, location, { ...concern, deadline });
  } catch (error) {
    if (isBusy(error) && deadline !== undefined) return null;
    throw error;
  }
}

function possibleIds(request: string): string[] {
  return unique(request.slice(0, READ_CHARACTERS).toLowerCase().match(ID_LIKE) ?? []);
}

/** The open items that a request names, then those that link its files. `best` is the top priority among its facts. */
export function selectItems(
  memory: Memory,
  request: string,
  { files, likelyWork = [] }: Query,
  best: number,
): Ranked[] {
  const location = findTracker(memory.repository);
  if (!location) return [];
  const [ids, guesses] = [possibleIds(request), files.length > 0 ? [] : likelyWork];
  const concern = { ids, files: [...files, ...guesses], isThorough: memory.reach === 'everything' };
  const board = ids.length + concern.files.length > 0 && boardInTime(memory, location, concern);
  if (!board) return [];
  const open = board.tracker.items.open();
  const place = ({ id }: WorkItem): number => ids.indexOf(id.toLowerCase());
  const named = open.filter((item) => place(item) >= 0).sort((a, b) => place(a) - place(b));
  const linked = open.flatMap((item) => {
    const links = place(item) >= 0 ? [] : board.linksOf(item);
    // A folder holds too much for a guess to count.
    const exact = [...files, ...guesses].filter((path) => links.includes(path));
    const [file] = [...exact, ...files.filter((path) => links.some((link) => isWithin(path, link)))];
    return file === undefined ? [] : { item, file, exact: exact.length };
  });
  linked.sort(
    ({ item: a, exact }, { item: b, exact: other }) =>
      other - exact || byPhase(a, b) || byPriority(a, b) || compareText(a.id, b.id),
  );
  const common = { signals: {}, score: 0, isRelevant: true, governs: false, required: null, isUnscored: true };
  const ranked = (item: WorkItem, priority: number, why: Pick<Ranked, 'reasons' | 'matched'>): Ranked => ({
    ...common,
    ...why,
    fact: itemFact(board, item),
    category: 'local_ctx',
    priority,
  });
  return [
    ...named
      .slice(0, WORK_LIMITS.namedItems)
      .map((item, index) =>
        ranked(item, best + 1 / (index + 1), { reasons: ['TEXT_MATCH'], matched: { words: [item.id] } }),
      ),
    ...linked
      .slice(0, WORK_LIMITS.linkedItems)
      .map(({ item, file }, index) => ranked(item, best / (index + 2), { reasons: ['FILE_MATCH'], matched: { file } })),
  ];
}

function partsOf(key: string): { topic: string | null; id: string; detail: string } {
  const [first = '', id, ...rest] = key.slice(key.indexOf(WORK_SECTION_MARK) + WORK_SECTION_MARK.length).split(' ');
  return id === undefined ? { topic: null, id: first, detail: '' } : { topic: first, id, detail: rest.join(' ') };
}

/** Work facts that were served, as their trackers have them now, and the item files that can no longer be read. */
export function workFactsAgain(
  memory: Memory,
  served: { key: string; source: string }[],
): { facts: Fact[]; damaged: Set<string> } {
  const { repository, deadline } = memory;
  const located = [...groupBy(served, ({ source }) => source)].flatMap(([source, own]) => {
    const location = trackerHolding(repository, source);
    return location ? own.map(({ key }) => ({ location, source, key, ...partsOf(key) })) : [];
  });
  const [facts, damaged]: [Fact[], Set<string>] = [[], new Set()];
  for (const wanted of groupBy(located, ({ location }) => location.root).values()) {
    const concern = { ids: unique(wanted.map(({ id }) => id)), files: [], isThorough: true };
    const board = wanted[0] && boardInTime(memory, wanted[0].location, concern);
    for (const { location, source, key, topic, id, detail } of wanted) {
      const item = board?.tracker.items.get(id);
      const isThere = (location.kind === 'pm' || deadline !== undefined) && statOrNull(`${location.base}/${source}`);
      if (!item && isThere) damaged.add(source);
      if (!board || !item) continue;
      const fact = topic !== null && isTopic(topic) ? say(board, topic, item, detail) : itemFact(board, item);
      // An item's file moves when its type changes.
      if (fact) facts.push({ ...fact, key });
    }
  }
  return { facts, damaged };
}
