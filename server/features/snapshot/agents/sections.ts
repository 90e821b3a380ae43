import { FenceTracker } from '#memory/sources/markdown/prepare';
import { clip } from '#platform/text';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';

/** A heading and the text up to the next one, of whatever level. */
export interface Section {
  heading: string;
  /** 0 for the text before any heading. */
  level: number;
  line: number;
  text: string;
  /** The text under the heading. */
  body: string;
  /** The sections that it stands under, outermost first. */
  parents: Section[];
}

interface Heading {
  title: string;
  level: number;
  lines: number;
}

const HASHES = /^ {0,3}(#{1,6})(?:[ \t](.*))?$/s;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})[ \t]*$/;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\n/;

export function documentHead(text: string): Section {
  return { heading: 'Document head', level: 0, line: 1, text, body: text, parents: [] };
}

function headingAt(lines: string[], index: number): Heading | null {
  const line = lines[index] ?? '';
  const [, hashes, title = ''] = HASHES.exec(line) ?? [];
  if (hashes)
    return {
      title: title
        .trim()
        .replace(/(^|\s)#+$/, '')
        .trim(),
      level: hashes.length,
      lines: 1,
    };
  const [, underline] = UNDERLINE.exec(lines[index + 1] ?? '') ?? [];
  const standsAlone = /^[\p{L}\p{N}]/u.test(line) && !/^\d+[.)] /.test(line) && !lines[index - 1]?.trim();
  return underline && standsAlone ? { title: line.trim(), level: underline.startsWith('=') ? 1 : 2, lines: 2 } : null;
}

/** The sections put together are the text again. After a fence that never closes, no heading can be trusted. */
export function splitSections(text: string): { sections: Section[]; endsInFence: boolean } {
  const lines = text.split('\n');
  const frontMatterLines = (FRONT_MATTER.exec(text)?.[0].split('\n').length ?? 1) - 1;
  const fences = new FenceTracker();
  let current = documentHead('');
  const sections = [current];
  let bodyFrom = 0;

  lines.forEach((line, index) => {
    const heading = index < frontMatterLines || fences.isCode(line) ? null : headingAt(lines, index);
    if (heading) {
      const parents = [...current.parents, current].filter(({ level }) => level > 0 && level < heading.level);
      const title = clip(heading.title, SNAPSHOT_LIMITS.headingCharacters);
      current = { heading: title, level: heading.level, line: index + 1, text: '', body: '', parents };
      sections.push(current);
      bodyFrom = index + heading.lines;
    }
    const ended = index === lines.length - 1 ? line : `${line}\n`;
    current.text += ended;
    if (index >= bodyFrom) current.body += ended;
  });
  return { sections: sections.filter((section) => section.text !== ''), endsInFence: fences.isCode('') };
}
