import { sumBy } from '#platform/collections';

/** One part of the description. Its title goes into HTML, so it holds nobody else's text. */
export interface Part {
  title: string;
  /** Whole blocks of Markdown, the most important first. */
  items: string[];
  /** It has a heading, and its first items are in view. Any other part is folded whole. */
  isOpen?: boolean;
}

const IN_VIEW = 8;
/** For a part's title, its folds and the line that counts what was cut. */
const FRAME_CHARACTERS = 300;

function sizeOf(item: string): number {
  return item.length + 2;
}

function joined(items: string[]): string {
  return items.join(items.every((item) => item.startsWith('- ')) ? '\n' : '\n\n');
}

function folded(summary: string, blocks: string[]): string {
  return [`<details>\n<summary>${summary}</summary>`, ...blocks, '</details>'].join('\n\n');
}

/** Short parts are kept whole, and the long ones share what is left. */
function fit(parts: Part[], room: number): Map<Part, string[]> {
  const bySize = parts.toSorted((a, b) => sumBy(a.items, sizeOf) - sumBy(b.items, sizeOf));
  let left = room - parts.length * FRAME_CHARACTERS;
  return new Map(
    bySize.map((part, position) => {
      const share = left / (parts.length - position);
      const kept: string[] = [];
      let used = 0;
      for (const item of part.items) {
        if (used + sizeOf(item) > share) break;
        used += sizeOf(item);
        kept.push(item);
      }
      left -= used;
      return [part, kept];
    }),
  );
}

function blocksOf({ title, items, isOpen }: Part, kept: string[]): string[] {
  const cut = items.length - kept.length;
  const ending = cut > 0 ? [`${cut} more did not fit. \`ctxkit pr --json\` lists them all.`] : [];
  if (!isOpen) return [folded(title, [joined(kept), ...ending].filter(Boolean))];
  const rest = kept.slice(IN_VIEW);
  const more = rest.length > 0 ? [folded(`${items.length - IN_VIEW} more`, [joined(rest), ...ending])] : ending;
  return [`### ${title}`, joined(kept.slice(0, IN_VIEW)), ...more].filter(Boolean);
}

/** The opening, then each part that has anything to say, in at most `room` characters. */
export function layOut(opening: string, parts: Part[], room: number): string {
  const shown = parts.filter(({ items }) => items.length > 0);
  const kept = fit(shown, room - opening.length);
  return `${[opening, ...shown.flatMap((part) => blocksOf(part, kept.get(part) ?? []))].join('\n\n')}\n`;
}
