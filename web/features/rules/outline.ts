import { isLeadIn, labelsOf } from '#shared/headings';
import type { FileSection } from '#shared/rule-file';
import type { Rule } from '#shared/rules';

export interface Heading {
  label: string;
  depth: number;
  isLeadIn: boolean;
  /** Of every rule below it, whatever a filter hides. */
  tokens: number;
  /** Where it is in the file. A lead-in or a tag has none. */
  section?: FileSection;
}

type Placed = Pick<Rule, 'context' | 'section' | 'tokens' | 'line'>;

/** A label is its heading without marks, and may be cut short. */
function isLabelOf(label: string, { title }: FileSection): boolean {
  const letters = (text: string): string => text.replaceAll(/<\/?\w+>|[^\p{L}\p{N}]/gu, '');
  return label.endsWith('…') ? letters(title).startsWith(letters(label)) : letters(title) === letters(label);
}

function labelsAbove(
  { context, section: kind, line }: Placed,
  sections: FileSection[],
): Pick<Heading, 'label' | 'section'>[] {
  const around = sections.filter((section) => section.line <= line && line <= section.end_line);
  if (kind !== 'rules') {
    const name = kind.replace('_', ' ');
    return [{ label: name.charAt(0).toUpperCase() + name.slice(1), section: around[0] }];
  }
  return labelsOf(context).map((label) => {
    const index = around.findIndex((section) => isLabelOf(label, section));
    return { label, section: index === -1 ? undefined : around.splice(0, index + 1).at(-1) };
  });
}

/** The headings above each rule, outermost first. Rules in one section share the same objects. */
export function outlineOf<Item extends Placed>(
  rules: Item[],
  sections: FileSection[] = [],
): { rule: Item; above: Heading[] }[] {
  let open: Heading[] = [];
  return rules.map((rule) => {
    const labels = labelsAbove(rule, sections);
    const differs = labels.findIndex(
      ({ label, section }, depth) => open[depth]?.label !== label || open[depth].section !== section,
    );
    const kept = open.slice(0, differs === -1 ? labels.length : differs);
    open = labels.map(
      ({ label, section }, depth) =>
        kept[depth] ?? {
          label,
          depth,
          section,
          isLeadIn: !section && (sections.length > 0 || isLeadIn(label)),
          tokens: 0,
        },
    );
    for (const heading of open) heading.tokens += rule.tokens;
    return { rule, above: open };
  });
}
