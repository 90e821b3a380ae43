import { headingsOf } from '#platform/markdown/document';
import type { Step } from './follow';
import { anchorOf, withSpotsFollowed, type Exists, type Spot } from './links';
import { fromLines, type RuleText } from './rule-text';

// A link names a heading by its file and its words, and by a number where several have the same. An edit can change each.

interface Anchor extends Spot {
  /** What it is called, without the number. An HTML anchor's starts with `<`. */
  title: string;
  origin: string | undefined;
}

/** Where each `path#name` is now. */
export type MovedAnchors = Map<string, Spot>;

const HTML_ANCHOR = /<\w[^<>]*\s(?:id|name)=["']([^"']+)["']/g;

function anchorsIn({ path, layout, lines }: RuleText): Anchor[] {
  const titles = headingsOf(layout.markdown).map(({ title, line }) => ({ title: anchorOf(title), line }));
  const headings = titles.map(({ title, line }, index): Anchor => {
    const count = titles.slice(0, index).filter((other) => other.title === title).length;
    return { path, name: count === 0 ? title : `${title}-${count}`, title, origin: lines[line - 1]?.origin };
  });
  const written = lines.flatMap(({ text, origin }) =>
    [...text.matchAll(HTML_ANCHOR)].map(([, name = '']) => ({ path, name, title: `<${name}`, origin })),
  );
  return [...headings, ...written];
}

/** `destinations` are the files that something was moved to. One that had the section already was not given it again. */
export function movedAnchors(steps: Step[], destinations: RuleText[]): MovedAnchors {
  const [now, there] = [steps.flatMap(({ after }) => anchorsIn(after)), destinations.flatMap(anchorsIn)];
  const moved: MovedAnchors = new Map();
  for (const was of steps.flatMap(({ before }) => anchorsIn(before))) {
    const onItsLine = now.filter(({ origin }) => origin !== undefined && origin === was.origin);
    const hasItsTitle = ({ title }: Anchor): boolean => title === was.title;
    const retitled = was.title.startsWith('<') ? undefined : onItsLine.find(({ title }) => !title.startsWith('<'));
    const is = onItsLine.find(hasItsTitle) ?? retitled ?? there.find(hasItsTitle);
    if (is && (is.path !== was.path || is.name !== was.name)) moved.set(`${was.path}#${was.name}`, is);
  }
  return moved;
}

/** The file with its links leading to the headings that they led to. New lines, and a tool's blocks, stay as written. */
export function followingAnchors(file: RuleText, moved: MovedAnchors, exists: Exists): RuleText {
  const [own, visible] = [file.layout.prepared.withTags.split('\n'), file.layout.prepared.visible.split('\n')];
  const lines = withSpotsFollowed(file, exists, (path, name, line) => {
    const origin = file.lines[line - 1]?.origin;
    if (origin === undefined || own[line - 1] !== visible[line - 1]) return undefined;
    // A bare link in text that was moved here still speaks of the file that it came from.
    const linked = path ?? origin.slice(0, origin.lastIndexOf(':'));
    return moved.get(`${linked}#${name}`) ?? moved.get(`${linked}#${name.toLowerCase()}`);
  });
  return lines.some(({ text }, index) => text !== file.lines[index]?.text) ? fromLines(file.path, lines) : file;
}
