import { posix } from 'node:path';
import type { Definition, Nodes } from 'mdast';
import { CtxkitError } from '#platform/errors';
import { blanked, headingsOf, parseMarkdown, proseOf } from '#platform/markdown/document';
import { folderOf, joinInside } from '#platform/repo-path';
import { lineAt, oneLine } from '#platform/text';
import { formatNamed, IMPORT_FORMAT, sourceAt } from '../../sources/formats';
import { PROSE_FILE } from '../../sources/links';
import { IMPORT } from '../../sources/markdown/prepare';
import { isInside, rangeOf, type Range } from './layout';
import type { Line, RuleText } from './rule-text';
import { linesIn } from './splice';

// Links and imports are read from the file that holds them, so text that moves to another file needs them rewritten.

/** Whether the checkout has this file or folder. */
export type Exists = (path: string) => boolean;

export interface Journey {
  from: RuleText;
  to: string;
  exists: Exists;
}

const CODE_SPAN = /(?<!`)(`+)(?!`)(?:.|\n(?!\s*\n))+?(?<!`)\1(?!`)/g;
const ADDRESS = String.raw`(?<=<)[^<>\n]+(?=>)|(?!<)(?:\\.|[^\s()\\]|\([^\s()]*\))+`;
/** Of an inline link or image, of a definition, and of an HTML tag. */
const TARGET = new RegExp(
  String.raw`(?<=(?:\]\(\s{0,80}|^[ \t>]{0,20}\[[^\]^\n][^\]\n]{0,200}\]:[ \t]{0,20})<?)(?:${ADDRESS})|(?<=<\w[^<>]{0,300}\s(?:href|src)=["'])[^"'\n]+`,
  'gm',
);
/** `[text][label]`, `[label][]` or `[label]`. */
const REFERENCE = /(?<![\\\]\w])\[((?:[^[\]]|\[[^[\]]*\])+)\](?:\[([^[\]]*)\]|(?![(:]))/g;
const NOT_RELATIVE = /^([a-z][a-z\d+.-]*:|[/~?{$])/i;

/** Replaces only what is outside code and comments. `replacement` is given the match with its code spans as written. */
export function replaceInProse(
  text: string,
  pattern: RegExp,
  replacement: (written: string, at: number) => string,
): string {
  const prose = proseOf(parseMarkdown(text));
  const spans = [...prose.matchAll(CODE_SPAN)].map(({ index, 0: span }) => ({
    start: index,
    end: index + span.length,
  }));
  return [...blanked(prose, spans, '`').matchAll(pattern)].reduceRight((result, { index, 0: { length } }) => {
    const end = index + length;
    return `${result.slice(0, index)}${replacement(text.slice(index, end), index)}${result.slice(end)}`;
  }, text);
}

function definitionsIn(nodes: Nodes[]): Definition[] {
  return nodes.flatMap((node) =>
    node.type === 'definition' ? node : 'children' in node ? definitionsIn(node.children) : [],
  );
}

function withLabel(definitions: Definition[], label: string): Definition | undefined {
  return definitions.find(({ identifier }) => identifier === oneLine(label).toLowerCase());
}

/** Each reference that one of the definitions answers becomes an inline link. */
function inlined(text: string, definitions: Definition[]): string {
  return replaceInProse(text, REFERENCE, (written) => {
    const [, words = '', label] = new RegExp(REFERENCE).exec(written) ?? [];
    const url = withLabel(definitions, label || words)?.url;
    return url === undefined ? written : `[${words}](${/[\s()]/.test(url) ? `<${url}>` : url})`;
  });
}

/** What a path in the old file leads to, if that is there. Many are written from the root, whatever the file's folder. */
function found({ from, exists }: Journey, written: string): string | undefined {
  const starts = [folderOf(from.path), sourceAt(from.path)?.folder ?? '', ''];
  return starts.flatMap((start) => joinInside(start, written) ?? []).find(exists);
}

function pathFrom({ from, to }: Journey, written: string, meant = posix.join(folderOf(from.path), written)): string {
  // Under a made-up root that is deep enough, a path that leaves the repository stays as far outside it.
  const root = '/-'.repeat(meant.split('/').length);
  const path = posix.relative(posix.join(root, folderOf(to)), posix.join(root, meant)) || '.';
  return `${written.startsWith('./') && !/^\.\.?(\/|$)/.test(path) ? './' : ''}${path}${written.endsWith('/') ? '/' : ''}`;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path.replaceAll(/\\(?=\W|_)/g, ''));
  } catch {
    return path;
  }
}

function encoded(path: string): string {
  return path.replaceAll(
    /[\s%()<>#?|"']/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** As GitHub names a heading in a link. */
export function anchorOf(title: string): string {
  return title
    .replaceAll(/(`[^`]*`)|\]\([^)]*\)|<\/?\w[^>]*>/g, '$1')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

function retargeted(journey: Journey, target: string, text: string): string {
  const { from, to } = journey;
  const [, written = '', rest = ''] = /^([^#?]*)(.*)$/.exec(target) ?? [];
  if (NOT_RELATIVE.test(target)) return target;
  if (written === '') {
    const name = decoded(rest.slice(1));
    const hasHeading = headingsOf(parseMarkdown(text)).some(({ title }) => anchorOf(title) === name.toLowerCase());
    const comesAlong = name === '' || hasHeading || text.includes(`="${name}"`);
    return comesAlong ? target : `${encoded(pathFrom(journey, '', from.path))}${rest}`;
  }
  const path = decoded(written);
  const meant = found(journey, path);
  // A word that leads nowhere, as in `[title](url)`, is a stand-in.
  if (folderOf(from.path) === folderOf(to) || (meant === undefined && !/[./]/.test(path))) return target;
  return `${encoded(pathFrom(journey, path, meant))}${rest}`;
}

/** A heading, or an HTML anchor, that a link can lead to. */
export interface Spot {
  path: string;
  name: string;
}

/**
 * The file's lines, with each link to a spot leading where `follow` says. A bare `#name` has no path. For a link that
 * stays as it is, `follow` gives nothing.
 */
export function withSpotsFollowed(
  file: RuleText,
  exists: Exists,
  follow: (path: string | undefined, name: string, line: number) => Spot | undefined,
): Line[] {
  const [text, journey] = [file.lines.map((line) => line.text).join('\n'), { from: file, to: file.path, exists }];
  const texts = replaceInProse(text, TARGET, (target, at) => {
    const [, written = '', name] = /^([^#?]*)#(.+)$/.exec(target) ?? [];
    const [path, isFromRoot] = [decoded(written), /^\/[^/]/.test(written)];
    if (name === undefined || (NOT_RELATIVE.test(written) && !isFromRoot)) return target;
    // Only a rule file's paths may be from the root. A copied library's page means its own AGENTS.md.
    const beside = (): string => (sourceAt(file.path) && found(journey, path)) ?? posix.join(folderOf(file.path), path);
    const meant = written === '' ? undefined : isFromRoot ? path.slice(1) : beside();
    const spot = follow(meant, decoded(name), lineAt(text, at));
    if (!spot) return target;
    if (spot.path === file.path) return `#${spot.name}`;
    if (spot.path === meant) return `${written}#${spot.name}`;
    return `${encoded(isFromRoot ? `/${spot.path}` : pathFrom(journey, written, spot.path))}#${spot.name}`;
  }).split('\n');
  return file.lines.map((line, index) => ({ ...line, text: texts[index] ?? line.text }));
}

function followsImports(path: string): boolean {
  return formatNamed(sourceAt(path)?.format ?? IMPORT_FORMAT).imports === true;
}

function reimported(journey: Journey, mention: string): string {
  const { from, to } = journey;
  const [, written = '', stops = ''] = /^@(.*?)(\.{0,3})$/.exec(mention) ?? [];
  const path = written.replaceAll('\\ ', ' ');
  const meant = path === '' ? undefined : found(journey, path);
  // Most words after an @ are people, packages and decorators.
  if (NOT_RELATIVE.test(path) || (meant === undefined && !PROSE_FILE.test(path))) return mention;
  const isBeside = folderOf(from.path) === folderOf(to);
  const result = isBeside ? `@${written}` : `@${pathFrom(journey, path, meant).replaceAll(' ', '\\ ')}`;
  if (followsImports(to) && result.match(IMPORT)?.[0] === result) return `${result}${stops}`;
  if (!followsImports(from.path)) return mention;
  throw new CtxkitError('invalid', `${from.path} imports ${path} there, which ${to} could not.`, {
    hint: 'Move it to an AGENTS.md, a CLAUDE.md or .claude/rules, or take the import out first.',
  });
}

/** The text with links and imports that lead from the new file to where they led from the old. It keeps its lines. */
export function relinked(journey: Journey, text: string): string {
  if (journey.to === journey.from.path) return text;
  const own = definitionsIn(parseMarkdown(text).blocks);
  const leftBehind = definitionsIn(journey.from.layout.nodes).filter(({ identifier }) => !withLabel(own, identifier));
  const linked = replaceInProse(inlined(text, leftBehind), TARGET, (target) => retargeted(journey, target, text));
  return replaceInProse(linked, IMPORT, (mention) => reimported(journey, mention));
}

/** The lines of the definitions in a range that the rest of the file still needs. */
export function definitionsNeeded(file: RuleText, range: Range): Line[] {
  const inside = definitionsIn(file.layout.nodes).filter((node) => isInside(rangeOf(node), range));
  const rest = file.lines.filter((_, index) => index + 1 < range.line || index >= range.endLine);
  const text = rest.map((line) => line.text).join('\n');
  return inside
    .filter((definition) => inlined(text, [definition]) !== text)
    .flatMap((definition) => linesIn(file, rangeOf(definition)).map((line) => ({ text: line.text.trimStart() })));
}

/** Of two definitions with one label only the first counts, so the links of the other would lead elsewhere. */
export function requireOwnLabels({ path, layout }: RuleText, text: string): void {
  const there = definitionsIn(layout.nodes);
  for (const { identifier, label, url } of definitionsIn(parseMarkdown(text).blocks)) {
    if ((withLabel(there, identifier)?.url ?? url) !== url)
      throw new CtxkitError('conflict', `${path} already has a link named [${label}], which leads elsewhere.`, {
        hint: 'Rename one of them first.',
      });
  }
}

/** What is the same in a text wherever it is moved. */
export function withoutTargets(text: string): string {
  return text
    .replaceAll(TARGET, '')
    .replaceAll(/\](\(<?>?\)|\[[^[\]]*\])/g, ']')
    .replaceAll(IMPORT, (mention) => posix.basename(mention.slice(1)));
}
