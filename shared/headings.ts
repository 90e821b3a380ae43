/** The headings and lead-ins in a fact's context, outermost first. */
export function labelsOf(context: string): string[] {
  return context === '' ? [] : context.split(' › ');
}

/** The heading or lead-in that a fact stands directly under. Empty when there is none. */
export function lastLabelOf(context: string): string {
  return labelsOf(context).at(-1) ?? '';
}

const LONGEST_HEADING = 60;

/** A table's header row, or a sentence that introduces a list. A short lead-in reads as a heading, and passes for one. */
export function isLeadIn(label: string): boolean {
  return label.length > LONGEST_HEADING || /\.$|\|/.test(label);
}

/** The section of a file that a fact counts towards: up to three levels of headings, or in a `.ctx` its kind. */
export function sectionOf({ context, section }: { context: string; section: string }): string {
  if (section !== 'rules') return section.replace('_', ' ');
  const headings = labelsOf(context).filter((label) => !isLeadIn(label));
  return headings.slice(0, 3).join(' › ') || 'Top of the file';
}
