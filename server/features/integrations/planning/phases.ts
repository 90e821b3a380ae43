import { sectionText } from '#memory/sources/planning/outline';
import { groupBy, unique } from '#platform/collections';
import { folderOf, nameOf } from '#platform/repo-path';
import { clip, oneLine } from '#platform/text';
import { comparePhases, dependsOnLine, PHASE_NUMBER, phaseNumber } from './references';
import { PLANNING, ROADMAP, type Document, type Tree } from './tree';

/** A plan or a summary. Its number comes from its path, since front matter is often absent or wrong. */
export interface Step {
  /** Null for a summary of the whole phase. */
  number: number | null;
  document: Document;
}

export interface Phase {
  number: string;
  title: string;
  /** Null for a phase that is only in the roadmap. */
  folder: string | null;
  goal: string;
  /** The roadmap's words, if it has the line. */
  dependsOn: string | null;
  /** Its section in ROADMAP.md. */
  section: string | null;
  documents: Document[];
  plans: Step[];
  summaries: Step[];
}

type Described = Pick<Phase, 'title' | 'goal' | 'dependsOn' | 'section'>;

const TITLE_CHARACTERS = 80;
const PHASE_FOLDER = new RegExp(String.raw`/(?:[^/]*-)?phases/(?:phase-)?(${PHASE_NUMBER})(?:[-_ ]([^/]*))?$`);
const PHASE_HEADING = new RegExp(String.raw`^\W{0,8}Phase (${PHASE_NUMBER})(?![\d.])\W{0,4}(.*)`, 'i');
const PHASE_ITEM = new RegExp(String.raw`^\s{0,8}[-*] (?:\[.\] )?\**Phase (${PHASE_NUMBER}): (.{0,1000})`, 'i');

function titleOf(written: string): string {
  const [name = ''] = oneLine(written).split(/\*\*| \(| --? | — /);
  return clip(name.replace(/[\s✅✓]{1,5}$/u, ''), TITLE_CHARACTERS);
}

function describedIn({ path, outline }: Document): [string, Described][] {
  const items = outline.lines.flatMap((line): [string, Described][] => {
    const [, number, rest = ''] = PHASE_ITEM.exec(line) ?? [];
    return number ? [[phaseNumber(number), { title: titleOf(rest), goal: rest, dependsOn: null, section: null }]] : [];
  });
  const sections = outline.headings.flatMap((heading): [string, Described][] => {
    const [, number, rest = ''] = PHASE_HEADING.exec(heading.title) ?? [];
    if (number === undefined) return [];
    const lines = outline.lines.slice(heading.start, heading.end);
    const goal = lines.find((line) => /^\W{0,6}goal\b/i.test(line)) ?? '';
    const section = path === ROADMAP ? sectionText(outline, heading) : null;
    return [[phaseNumber(number), { title: titleOf(rest), goal, dependsOn: dependsOnLine(lines), section }]];
  });
  return [...sections, ...items];
}

/** ROADMAP.md comes first. A shipped milestone's details move to a roadmap of its own. */
function roadmapEntries({ documents }: Tree): Map<string, Described[]> {
  const shipped = [...documents.values()].filter(({ path }) => /^\.planning\/milestones\/[^/]*ROADMAP\.md$/.test(path));
  const entries = [documents.get(ROADMAP) ?? [], shipped.toReversed()].flat().flatMap(describedIn);
  const grouped = groupBy(entries, ([number]) => number);
  return new Map([...grouped].map(([number, group]) => [number, group.map(([, described]) => described)]));
}

function stepsOf(documents: Document[], kind: 'PLAN' | 'SUMMARY', unnumbered: number | null): Step[] {
  const steps = documents
    .filter(({ path }) => new RegExp(`(^|-)${kind}\\.md$`, 'i').test(nameOf(path)))
    .map((document) => {
      const number = /^[\d.]+-(\d+)\D/.exec(nameOf(document.path))?.[1];
      return { number: number === undefined ? unnumbered : Number(number), document };
    });
  return steps.sort((a, b) => (a.number ?? Number.MAX_VALUE) - (b.number ?? Number.MAX_VALUE));
}

/** Numbers start again after an archive, so an archived phase counts only where no live one has its number. */
function documentsByPhase({ documents }: Tree): Map<string, Document[]> {
  const numberOf = ({ path }: Document): string | undefined => PHASE_FOLDER.exec(folderOf(path))?.[1];
  const inPhases = [...documents.values()].filter((document) => numberOf(document) !== undefined);
  const grouped = groupBy(inPhases, (document) => phaseNumber(numberOf(document) ?? ''));
  for (const [number, group] of grouped) {
    const live = group.filter(({ path }) => path.startsWith(`${PLANNING}/phases/`));
    const latest = folderOf(group.at(-1)?.path ?? '');
    grouped.set(number, live.length > 0 ? live : group.filter(({ path }) => folderOf(path) === latest));
  }
  return grouped;
}

export function slugOf({ folder }: Pick<Phase, 'folder'>): string {
  return PHASE_FOLDER.exec(folder ?? '')?.[2] ?? '';
}

/** Every phase that has a folder or is in a roadmap, in order. */
export function phasesOf(tree: Tree): Phase[] {
  const [entries, filed] = [roadmapEntries(tree), documentsByPhase(tree)];
  const numbers = unique([...entries.keys(), ...filed.keys()]).sort(comparePhases);
  return numbers.map((number) => {
    const [described, documents] = [entries.get(number) ?? [], filed.get(number) ?? []];
    const first = (part: keyof Described): string | null => described.find((entry) => entry[part])?.[part] ?? null;
    const folder = documents[0] ? folderOf(documents[0].path) : null;
    return {
      number,
      title: first('title') ?? clip(oneLine(slugOf({ folder }).replaceAll('-', ' ')), TITLE_CHARACTERS),
      folder,
      goal: first('goal') ?? '',
      dependsOn: first('dependsOn'),
      section: first('section'),
      documents,
      plans: stepsOf(documents, 'PLAN', 1),
      summaries: stepsOf(documents, 'SUMMARY', null),
    };
  });
}

/** By its number, or by the words of its folder's name. */
export function findPhase(phases: Phase[], name: string): Phase | undefined {
  return phases.find(({ number }) => number === name) ?? phases.find((phase) => name !== '' && slugOf(phase) === name);
}

/** As GSD writes it: `08-02`. */
export function planName(phase: Phase, plan: number): string {
  return `${phase.number.replace(/^\d(?!\d)/, '0$&')}-${String(plan).padStart(2, '0')}`;
}
