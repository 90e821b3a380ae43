import { resolveMention } from '#memory/catalog/paths';
import { factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { teamSessionsBy } from '#memory/ledger/reports/span';
import { hasTeam } from '#memory/ledger/team/members';
import { sourceAt } from '#memory/sources/formats';
import { pathsIn } from '#memory/sources/mentions';
import { banIn } from '#memory/writer/rules/labels';
import { compareText, groupBy, sumBy, unique } from '#platform/collections';
import { folderOf, isWithin, nameOf } from '#platform/repo-path';
import { findSecrets } from '#platform/secrets';
import { plural } from '#platform/text';
import { termsOf } from '#platform/words';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import type { FileSection } from '#shared/rule-file';
import { FEWEST_SESSIONS, isGuarded, NEGATION, type Finding } from '../finding';
import { destinationsFor, hostsReading } from './destinations';
import { FEWEST_REPEATS, type History } from './history';
import { flatMapInTurns } from './in-turns';
import { isInSection, readRuleText, sectionsOf, shortTitle } from './sections';
import { isAt, isFolder, isInTime, Timing, type Need, type Place } from './timing';

/** A smaller section is not worth a file of its own. */
const FEWEST_TOKENS = 100;
/** Of the sessions that had the section, at least this share would be spared it. */
const LEAST_SPARED = 0.25;
/** Of those in which it came up, at least this share would have had it by then. */
const LEAST_IN_TIME = 0.8;
/** A section with more of its tokens in orders must have been in time for every session. */
const MOST_IN_ORDERS = 1 / 3;

interface Section extends FileSection {
  facts: [Fact, ...Fact[]];
}

function outermost(places: Place[]): Place[] {
  return unique(places).filter(
    (place) =>
      !isAt(
        place,
        places.filter((other) => other !== place && isFolder(other)),
      ),
  );
}

/** Where a section says that it belongs: the folders in its headings, and the files that it names or their folders. */
function placesNamed({ catalog }: Memory, section: Section, titles: string[]): Place[] {
  const { facts } = section;
  const { folder } = facts[0];
  const inHeadings = titles.flatMap(pathsIn).flatMap((path) => resolveMention(catalog, folder, path) ?? []);
  const named = unique([...inHeadings, ...facts.flatMap(({ files }) => files)]).filter((path) => !sourceAt(path));
  const words = termsOf(shortTitle(section).replaceAll(/\S*\/\S*/g, ''));
  const isNamesake = (path: string): boolean => [...termsOf(nameOf(path))].some((term) => words.has(term));
  const folders = named.filter(
    (path) => isFolder(path) && (inHeadings.includes(path) || isNamesake(path.slice(0, -1))),
  );
  const files = [
    ...groupBy(
      named.filter((path) => !isFolder(path)),
      folderOf,
    ),
  ].flatMap(([parent, own]) => (parent !== folder && (own.length > 1 || isNamesake(parent)) ? [`${parent}/`] : own));
  const places = outermost([...folders, ...files]);
  // One file in passing does not tie a section to it.
  const isTied =
    inHeadings.length > 0 ||
    places.some((place) => isFolder(place) && isNamesake(place.slice(0, -1))) ||
    2 * facts.filter((fact) => fact.files.some((path) => isAt(path, places))).length >= facts.length;
  return isTied && places.every((place) => isWithin(place, folder) && place !== `${folder}/`) ? places : [];
}

/**
 * Its silence proves nothing. A check applies to commands and commits wherever they happen, and an order that names the
 * place, as "leave `gen/` alone" or "go through `settings/`", is meant for an agent that is not there.
 */
function mustStay(memory: Memory, fact: Fact, places: Place[]): boolean {
  if (isGuarded(fact, memory) || fact.check || memory.checks.get(fact.key)?.own) return true;
  const isOrder = fact.isOrder && (NEGATION.test(fact.content) || fact.files.some(isFolder));
  return isOrder === true && fact.files.some((path) => places.includes(path));
}

/** Adds the files at which the section came up outside its places, for as long as one helps several sessions. */
function widened(places: Place[], sessions: Need[][]): Place[] {
  const late = sessions.filter((needs) => !isInTime(needs, places));
  if (late.length < FEWEST_REPEATS || places.length >= SUGGESTION_LIMITS.places) return places;
  const files = unique(late.flat().flatMap((need) => need.files)).filter((file) => !isAt(file, places));
  const [best] = files
    .map((file) => ({ file, helped: late.filter((needs) => isInTime(needs, [...places, file])).length }))
    .sort((a, b) => b.helped - a.helped || compareText(a.file, b.file));
  return best && best.helped >= FEWEST_REPEATS ? widened([...places, best.file], sessions) : places;
}

/** At least this many of teammates' sessions needed the facts. They share no file names, so these cannot be played again. */
function neededByTeammates({ record }: History, keys: Set<string>): number {
  const uses = [...teamSessionsBy(record.ledger, record.span, 'used')];
  return Math.max(0, ...uses.flatMap(([key, sessions]) => (keys.has(record.factOf(key)?.key ?? '') ? sessions : [])));
}

async function judge(history: History, timing: Timing, section: Section, titles: string[]): Promise<Finding | null> {
  const { memory, ledger } = history.record;
  const { facts, heading, line } = section;
  const [fact, tokens] = [facts[0], sumBy(facts, (each) => each.tokens)];
  const named = tokens < FEWEST_TOKENS ? [] : placesNamed(memory, section, titles);
  if (named.length === 0 || named.length > SUGGESTION_LIMITS.places) return null;
  if (facts.some((each) => mustStay(memory, each, named))) return null;
  // Away from a heading such as "Never", it would say the opposite.
  if (banIn(heading) !== banIn(section.title)) return null;

  const keys = new Set(facts.map(({ key }) => key));
  const needs = await timing.needsOf(keys, fact.source);
  // Further files may fill gaps, but cannot make the case: they are chosen to fit these very sessions.
  if (2 * needs.filter((own) => isInTime(own, named)).length <= needs.length) return null;
  const places = widened(named, needs);
  const inTime = needs.filter((own) => isInTime(own, places)).length;
  const isOrders = sumBy(facts, (each) => (each.isOrder ? each.tokens : 0)) > tokens * MOST_IN_ORDERS;
  if (inTime < needs.length * (isOrders ? 1 : LEAST_IN_TIME)) return null;
  const readers = history.readers.get(fact.source) ?? [];
  const spared = (await flatMapInTurns(readers, ({ id }) => (timing.reached(id, places) ? [] : [id]))).length;
  if (spared < readers.length * LEAST_SPARED) return null;
  const elsewhere = neededByTeammates(history, keys);
  // One or two sessions here cannot speak for more that needed it elsewhere.
  if (needs.length < FEWEST_REPEATS && elsewhere > needs.length) return null;
  // The heading would be spelt out in the operation, and in the new file's name.
  if ([heading, ...places].some((text) => findSecrets(text).length > 0)) return null;
  const title = shortTitle(section);
  const to = destinationsFor(memory, hostsReading(history, fact), { title, fact }, places);
  if (!to) return null;

  const where = to.map(({ path }) => `\`${path}\``).join(' and ');
  const whose = hasTeam(ledger) ? ' on this machine' : '';
  const saving = `Saves ${plural(tokens, 'token')} in ${spared} of ${plural(readers.length, 'session')}${whose}.`;
  const untested =
    elsewhere > 0
      ? ` It also came up in at least ${elsewhere} of teammates’ sessions, which it might not have reached.`
      : '';
  const reach = needs.length === 1 ? 'that one' : `${inTime === needs.length ? 'all' : inTime} of them`;
  return {
    kind: 'move',
    topic: [fact.source, heading],
    title: `Move “${title}” to ${where}`,
    reason: `${saving} It came up in ${needs.length}, and would have reached ${reach} in time.${untested}`,
    counts: { sessions: readers.length, tokens, spared, came_up: needs.length, in_time: inTime },
    facts: [],
    covers: facts,
    place: { source: fact.source, line },
    loaded_with: places,
    action: { type: 'propose', ctx_path: fact.source, operations: [{ op: 'move', heading, to }] },
  };
}

async function movesIn(history: History, timing: Timing, source: string): Promise<Finding[]> {
  const { catalog, repository } = history.record.memory;
  const [traits] = sourcesWith(catalog, 'path', [source]).map((each) => each.traits);
  if (!traits || traits.globs.length > 0) return [];
  const [all, sections] = [factsWith(catalog, 'source', [source]), sectionsOf(readRuleText(repository.root, source))];
  const findings: Finding[] = [];
  let movedUpTo = 0;
  for (const section of sections) {
    const [first, ...rest] = all.filter((fact) => isInSection(fact, section));
    // The tokens of what an import brings in are not counted, nor when they were needed.
    const isFixed = rest.length + 1 === all.length || traits.imports.some((link) => isInSection(link, section));
    if (!first || isFixed || section.line <= movedUpTo) continue;
    const inner = sections.filter((each) => isInSection(each, section));
    // A chapter is not about what one of its parts is about.
    const titles = pathsIn(section.title).length > 0 ? inner.map(({ title }) => title) : [];
    const finding = await judge(history, timing, { ...section, facts: [first, ...rest] }, titles);
    if (!finding) continue;
    findings.push(finding);
    movedUpTo = section.end_line;
  }
  return findings;
}

/** Sections that every session pays for, and that come up only with certain files. */
export async function findMoves(history: History): Promise<Finding[]> {
  const timing = new Timing(history);
  const findings: Finding[] = [];
  for (const [source, readers] of history.readers)
    if (readers.length >= FEWEST_SESSIONS) findings.push(...(await movesIn(history, timing, source)));
  return findings;
}
