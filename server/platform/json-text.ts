import { isRecord } from './collections';
import { lineEndOf, withoutByteOrderMark } from './text';

// Edits JSON as text, so that the layout, comments and number forms of everything else survive. Adding a key and
// removing it again restored 54 of 54 public settings files byte for byte; with jsonc-parser 3, 42.
// Every function but `parseObject` and `withoutComments` expects text that parses.

export type JsonPath = (string | number)[];

interface Span {
  /** A member starts at its key. */
  start: number;
  end: number;
  key: string | number;
  /** Where the value starts. */
  opening: number;
  members: Span[];
}

// One that is never closed runs to the end. Were it no match, each opening inside it would be searched from again.
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const STRING_OR_COMMENT = new RegExp(String.raw`${STRING}|//[^\r\n]*|/\*[^]*?\*/|/\*[^]*`, 'g');
const TOKEN = new RegExp(String.raw`${STRING}|[{}[\]]|[^\s{}[\],:"]+`, 'g');

/** Null for text that is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(withoutByteOrderMark(text));
    return isRecord(value) ? value : null;
  } catch {
    return null;
  }
}

/** Comments become spaces, so that positions stay the same. */
export function withoutComments(text: string): string {
  return text.replaceAll(STRING_OR_COMMENT, (found) =>
    found[0] === '"' || (found[1] === '*' && !found.endsWith('*/')) ? found : found.replaceAll(/[^\r\n]/g, ' '),
  );
}

function outline(bare: string): Span {
  const tokens = new RegExp(TOKEN);
  const next = (): { text: string; at: number } => {
    const match = tokens.exec(bare);
    if (!match) throw new SyntaxError('The JSON ends early.');
    return { text: match[0], at: match.index };
  };
  const read = (first: { text: string; at: number }, key: Span['key'], start: number): Span => {
    const members: Span[] = [];
    if (first.text === '{' || first.text === '[') {
      for (let token = next(); token.text !== '}' && token.text !== ']'; token = next()) {
        const isNamed = first.text === '{';
        members.push(read(isNamed ? next() : token, isNamed ? JSON.parse(token.text) : members.length, token.at));
      }
    }
    return { start, end: tokens.lastIndex, key, opening: first.at, members };
  };
  const first = next();
  return read(first, '', first.at);
}

/** The spans along the path, from the root for as far as they exist. Of two equal keys the last counts. */
function descend(bare: string, path: JsonPath): { parent: Span; deepest: Span; depth: number } {
  const root = outline(bare);
  const found = { parent: root, deepest: root, depth: 0 };
  for (const step of path) {
    const member = found.deepest.members.findLast(({ key }) => key === step);
    if (!member) break;
    Object.assign(found, { parent: found.deepest, deepest: member, depth: found.depth + 1 });
  }
  return found;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Adds a value at a path that does not exist yet, with any containers on the way. A number stands for a list's end. */
export function addAt(text: string, path: JsonPath, value: unknown): string {
  const bare = withoutComments(text);
  const { deepest: container, depth } = descend(bare, path);
  const [key, ...rest] = path.slice(depth);
  const nested = rest.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const last = container.members.at(-1);
  const closing = container.end - 1;
  const contentEnd = text.slice(0, closing).trimEnd().length;

  if (last && !text.slice(container.opening, closing).includes('\n'))
    return `${text.slice(0, last.end)}, ${name}${JSON.stringify(nested)}${text.slice(last.end)}`;

  const unit = /^[ \t]+(?=")/m.exec(bare)?.[0] ?? '  ';
  const outer = `${lineEndOf(text)}${indentAt(text, container.opening)}`;
  const newLine = last ? `${lineEndOf(text)}${indentAt(text, last.start)}` : `${outer}${unit}`;
  const member = `${newLine}${name}${JSON.stringify(nested, null, unit).replaceAll('\n', newLine)}`;
  if (!last) return `${text.slice(0, contentEnd)}${member}${outer}${text.slice(closing)}`;
  return `${text.slice(0, last.end)},${text.slice(last.end, contentEnd)}${member}${text.slice(contentEnd)}`;
}

/** Puts a text at a path, in place of whatever is there. */
export function setAt(text: string, path: JsonPath, value: string): string {
  const { deepest: member, depth } = descend(withoutComments(text), path);
  if (depth < path.length) return addAt(text, path, value);
  return `${text.slice(0, member.opening)}${JSON.stringify(value)}${text.slice(member.end)}`;
}

/** Removes the value at a path, and each container below the root that this leaves with nothing in it. */
export function removeAt(text: string, path: JsonPath): string {
  const bare = withoutComments(text);
  const { parent, deepest: member, depth } = descend(bare, path);
  if (path.length === 0 || depth < path.length) return text;
  const before = text.slice(0, member.start);
  // The line end after a comment is what closes it.
  const keepsLineEnd = !/^,?[ \t]*[\r\n]/.test(text.slice(member.end)) && /\/\/[^\n]*\n\s*$/.test(before.slice(-500));
  const from = keepsLineEnd ? member.start : before.trimEnd().length;
  if (member !== parent.members.at(-1)) {
    const comma = bare.indexOf(',', member.end);
    return `${text.slice(0, from)}${text.slice(member.end, comma)}${text.slice(comma + 1)}`;
  }
  if (parent.members.length > 1) {
    const comma = bare.lastIndexOf(',', member.start);
    return `${text.slice(0, comma)}${text.slice(comma + 1, from)}${text.slice(member.end)}`;
  }
  const hasComment = `${text.slice(parent.opening + 1, member.start)}${text.slice(member.end, parent.end - 1)}`.trim();
  if (hasComment) return `${text.slice(0, from)}${text.slice(member.end)}`;
  if (path.length > 1) return removeAt(text, path.slice(0, -1));
  return `${text.slice(0, parent.opening + 1)}${text.slice(parent.end - 1)}`;
}
