import { CtxkitError } from '#platform/errors';
import { endsInFence } from '#platform/markdown/document';
import { layoutOf, type Layout } from './layout';
import type { RuleText } from './rule-text';
import { breaksOut } from './splice';

function headingDepths({ shapes }: Layout): number[] {
  return [...shapes.values()].flatMap(({ node, isFirst }) => (isFirst && node.type === 'heading' ? node.depth : []));
}

function unreadLines({ prepared }: Layout): number {
  const read = prepared.text.split('\n');
  return prepared.visible.split('\n').filter((line, index) => line !== read[index]).length;
}

/** What ends a list item or hides words. A rule may keep as many of each as it had. */
const NOT_IN_A_RULE: [string, (layout: Layout) => number][] = [
  ['a heading', (layout) => headingDepths(layout).length],
  ['a dividing line', ({ markdown }) => markdown.text.match(/^ {0,3}([-*_])( *\1){2,} *$/gm)?.length ?? 0],
  ['a comment, which agents are not shown', ({ markdown }) => markdown.comments.length],
  [
    'several items of a list',
    ({ nodes: [first] }) => Number(first?.type === 'list' && !first.ordered && first.children.length > 1),
  ],
  ['a tag or an import on a line of its own', unreadLines],
];

function withoutCode(text: string): string {
  const { shapes } = layoutOf(text, false);
  return text
    .split('\n')
    .map((line, index) => (shapes.get(index + 1)?.node.type === 'code' ? '' : line))
    .join('\n');
}

function requireClosed(file: RuleText, content: string, old: string): void {
  const isOpen = (text: string): string | null => {
    const { markdown, prepared } = layoutOf(text, false);
    if (endsInFence(markdown)) return 'a code fence';
    return prepared.problems.length > 0 ? 'a comment' : null;
  };
  const open = isOpen(content);
  if (open && !isOpen(old)) throw breaksOut(file, `it leaves ${open} open`);
}

/** Refuses words that would not stay one rule. */
export function requireRule(file: RuleText, content: string | undefined, old = ''): string {
  if (content === undefined || !/[\p{L}\p{N}]/u.test(content))
    throw new CtxkitError('invalid', 'A rule needs its content.', { hint: 'To take one out, use "remove".' });
  requireClosed(file, content, old);
  const [is, was] = [layoutOf(withoutCode(content), true), layoutOf(withoutCode(old), true)];
  const [found] = NOT_IN_A_RULE.find(([, count]) => count(is) > count(was)) ?? [];
  if (found) throw breaksOut(file, `a rule cannot hold ${found}`);
  return content;
}

export function requireTitle(file: RuleText, title: string | undefined): string {
  if (title === undefined) throw new CtxkitError('invalid', 'A section needs its title.');
  if (/\n|<!--|^#+ /.test(title)) throw breaksOut(file, 'a title is one line of words');
  return title;
}

/** Refuses a body that would end its section early. */
export function requireBody(file: RuleText, content: string, depth: number, old = ''): void {
  requireClosed(file, content, old);
  const rivals = (text: string): number => headingDepths(layoutOf(text, false)).filter((own) => own <= depth).length;
  if (rivals(content) > rivals(old))
    throw breaksOut(file, `a heading in it needs more than ${depth} # to stay inside the section`);
}
