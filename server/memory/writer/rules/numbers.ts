import { indentUnder, marksOf, type Item } from './layout';
import { fromLines, type RuleText } from './rule-text';

/** What opens an item's first line: any marks of what holds it, and then its own. */
export function openingOf({ lines }: RuleText, { line, node }: Item): { outer: string; mark: string } {
  const text = lines[line - 1]?.text ?? '';
  const column = (node.position?.start.column ?? 1) - 1;
  return { outer: text.slice(0, column), mark: marksOf(text.slice(column))[0] ?? `${text.slice(column).trim()} ` };
}

export function numberIn(file: RuleText, item: Item): number {
  return Number.parseInt(openingOf(file, item).mark, 10);
}

export function siblingsOf({ layout }: RuleText, { list }: Item): Item[] {
  return layout.items.filter((item) => item.list === list);
}

/** Whether its list is numbered, and not with the same number throughout. */
export function countsUp(file: RuleText, item: Item): boolean {
  const [first, second] = siblingsOf(file, item).map((each) => numberIn(file, each));
  return item.list.ordered === true && first !== second;
}

/** The items after this one, for as long as they count on from it. */
export function countingOn(file: RuleText, item: Item): Item[] {
  const later = countsUp(file, item) ? siblingsOf(file, item).filter(({ line }) => line > item.line) : [];
  const end = later.findIndex((each, index) => numberIn(file, each) !== numberIn(file, item) + index + 1);
  return end === -1 ? later : later.slice(0, end);
}

/** Adds `step` to each item's number. What is nested in an item follows when its number changes width. */
export function renumbered(file: RuleText, items: Item[], step: number): RuleText {
  if (items.length === 0) return file;
  const lines = file.lines.map((line) => ({ ...line }));
  for (const item of items) {
    const { outer, mark } = openingOf(file, item);
    const next = mark.replace(/\d+/, String(numberIn(file, item) + step));
    const [was, is] = [indentUnder(outer + mark), indentUnder(outer + next)];
    for (const [index, line] of lines.slice(item.line - 1, item.endLine).entries()) {
      if (index === 0) line.text = `${outer}${next}${line.text.slice(outer.length + mark.length)}`;
      else if (line.text.startsWith(was)) line.text = `${is}${line.text.slice(was.length)}`;
    }
  }
  return fromLines(file.path, lines);
}
