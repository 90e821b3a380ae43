import { readInside } from '#platform/files';
import { headingsOf, parseMarkdown } from '#platform/markdown/document';
import { decodeText } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { FileSection } from '#shared/rule-file';

/** Empty for a file that cannot be read. The catalog reports why. */
export function readRuleText(root: string, path: string): string {
  const decoded = decodeText(readInside(root, path, LIMITS.sourceBytes));
  return 'code' in decoded ? '' : decoded.text;
}

/** Each heading with all that stands under it, in the order of the file. */
export function sectionsOf(text: string): FileSection[] {
  const lastLine = text.split('\n').length;
  let open: FileSection[] = [];
  return headingsOf(parseMarkdown(text)).map(({ title, depth, line }) => {
    for (const above of open) if (above.depth >= depth) above.end_line = line - 1;
    open = open.filter((above) => above.depth < depth);
    const heading = [...open.map((above) => above.title), title].join(' › ');
    const section = { title, heading, depth, line, end_line: lastLine };
    open.push(section);
    return section;
  });
}

export function isInSection({ line }: { line: number }, section: FileSection): boolean {
  return line >= section.line && line <= section.end_line;
}

/** Without a remark in brackets, or marks of code and emphasis. */
export function shortTitle({ title }: FileSection): string {
  return title.replace(/(?<=\S)\s*\(.*\)$/, '').replaceAll(/[`*]/g, '');
}
