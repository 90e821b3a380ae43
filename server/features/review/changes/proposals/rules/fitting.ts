import { isLabel, pointsOnward } from '#memory/sources/markdown/wording';
import { announcesBan } from '#memory/sources/stance';
import type { Section } from '#memory/writer/rules/entries';
import { chapterDepth, openList, ownRange } from '#memory/writer/rules/insert';
import { isInside } from '#memory/writer/rules/layout';
import type { RuleText } from '#memory/writer/rules/rule-text';
import { sumBy } from '#platform/collections';
import { termsOf } from '#platform/words';

const NEW_HEADING = 'Notes';
const CATCH_ALL =
  /^\W*(?:\d+\W+)?(?:(?:general|important|other|additional|key|common|critical|agent|project) )?(gotchas|pitfalls|notes|lessons( learn\w+)?|learnings|tips|caveats|rules|conventions|guidelines)\W*$/i;
/** What two words that only one section has add up to, or one word of its title. */
const LEAST_FIT = 2;
/** In real rule files, a section that leads the next by less is the wrong one about half the time. */
const LEAST_LEAD = 3;

/** Whether one more rule can stand there and mean what it says, which it cannot among steps, bans or examples. */
function takesRules(file: RuleText, section: Section): boolean {
  const range = ownRange(file, section);
  if ([...section.headings, section.fields.title ?? ''].some(announcesBan)) return false;
  if (file.facts.some(({ line, endLine }) => line <= section.line && section.line < endLine)) return false;
  const blocks = file.layout.blocks.filter((block) => isInside(block, range));
  const list = openList(file, range);
  if (!list)
    return blocks.length > 0
      ? !blocks.some(({ kind, text }) => kind === 'prose' && announcesBan(text) && isLabel(text))
      : range.endLine === section.endLine;
  const above = blocks[blocks.indexOf(list) - 1];
  const isIntroduced = above?.kind === 'prose' && (isLabel(above.text) || pointsOnward(above.text));
  return list.node?.type === 'list' && !list.node.ordered && !isIntroduced;
}

/**
 * The section whose title and rules share far more telling words with a new rule than any other's. Failing that, one for odds and ends,
 * or the title of a new one. Undefined for a file with no chapters, where it goes at the end.
 */
export function fittingSection(file: RuleText, content: string): Section | string | undefined {
  const [title, second] = file.sections;
  if (!title) return undefined;
  const sections = file.sections.filter((section) => takesRules(file, section));
  if (!second) return sections[0] ?? NEW_HEADING;
  const termsIn = (section: Section): Set<string> =>
    termsOf(
      file.facts
        .filter((fact) => isInside(fact, ownRange(file, section)))
        .map((fact) => fact.content)
        .join('\n'),
    );
  const bodies = new Map(file.sections.map((section) => [section, termsIn(section)]));
  const terms = [...termsOf(content)].map((term) => ({
    term,
    weight: 1 / Math.max(1, [...bodies.values()].filter((body) => body.has(term)).length),
  }));
  const fitOf = (section: Section): number => {
    const own = termsOf(section.fields.title ?? '');
    const inTitle = terms.filter(({ term }) => own.has(term)).length / Math.max(1, Math.sqrt(own.size));
    return LEAST_FIT * inTitle + sumBy(terms, ({ term, weight }) => (bodies.get(section)?.has(term) ? weight : 0));
  };
  const chapters = sections.filter(({ depth }) => depth >= (chapterDepth(file) ?? 0));
  const [best, next] = file.sections.map((section) => ({ section, fit: fitOf(section) })).sort((a, b) => b.fit - a.fit);
  if (best && chapters.includes(best.section) && best.fit >= Math.max(LEAST_FIT, LEAST_LEAD * (next?.fit ?? 0)))
    return best.section;
  const isTop = ({ depth }: Section): boolean => depth <= (chapterDepth(file) ?? 0);
  const general = chapters.find((section) => isTop(section) && CATCH_ALL.test(section.fields.title ?? ''));
  return (
    general ??
    (file.sections.some(({ fields }) => fields.title === NEW_HEADING)
      ? `More ${NEW_HEADING.toLowerCase()}`
      : NEW_HEADING)
  );
}
