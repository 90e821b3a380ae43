import { unicodeEscape } from '../text';
import { isMap, type Data } from './data';

/** How new YAML should look, to match what is around it. */
export interface Style {
  /** Columns by which a nested map, and a nested list's dash, are indented. */
  mapIndent: number;
  listIndent: number;
  /** False where a block scalar would swallow the lines after it. */
  blocks: boolean;
}

export const DEFAULT_STYLE: Style = { mapIndent: 2, listIndent: 2, blocks: true };

const FOLD_AT = /(?=.{100})(.{1,100}) (?=\S)/g;
// oxlint-disable-next-line no-control-regex -- only double quotes can hold these
const NEEDS_ESCAPE = /[\0-\t\v-\u001F\u007F-\u00A0\u2028\u2029\uFEFF\uFFFE\uFFFF]|\p{Cs}/u;

function doubleQuoted(text: string): string {
  return JSON.stringify(text).replaceAll(/[\u007F-\u00A0\u2028\u2029\uFEFF\uFFFE\uFFFF]/g, unicodeEscape);
}

/** Whether every YAML reader, of either version, takes the bare text as that text. */
function canBeBare(text: string, inFlow: boolean): boolean {
  if (!/^[\p{L}/_(]/u.test(text) || /^(null|true|false|yes|no|on|off|y|n|[_\d]+)$/i.test(text)) return false;
  return !/: | #|[: ]$|\n/.test(text) && !NEEDS_ESCAPE.test(text) && !(inFlow && /[,[\]{}:?]/.test(text));
}

/** `like` is the first character of the value that this one replaces, whose quoting it keeps. */
export function renderInline(data: Data, inFlow: boolean, like = ''): string {
  if (Array.isArray(data)) return `[${data.map((item) => renderInline(item, true, like)).join(', ')}]`;
  if (isMap(data))
    return `{${Object.entries(data)
      .map(([key, value]) => renderFlowPair(key, value, like))
      .join(', ')}}`;
  if (typeof data !== 'string') return String(data);
  if (like === "'" && !data.includes('\n') && !NEEDS_ESCAPE.test(data)) return `'${data.replaceAll("'", "''")}'`;
  return like !== '"' && canBeBare(data, inFlow) ? data : doubleQuoted(data);
}

export function renderFlowPair(key: string, value: Data, like = ''): string {
  return `${renderInline(key, true, like)}: ${renderInline(value, true, like)}`;
}

function newLine(column: number): string {
  return `\n${' '.repeat(column)}`;
}

function renderText(text: string, column: number, style: Style, like: string): string {
  const body = text.replace(/\n$/, '');
  const wantsBlock = body.includes('\n') || like === '|' || like === '>';
  const canBeBlock = style.blocks && /^\S/.test(body) && !/ \n|[ \n]$/.test(body) && !NEEDS_ESCAPE.test(body);
  if (!wantsBlock || !canBeBlock) return renderInline(text, false, like);
  const folds = like === '>' && !/\n| {2}/.test(body);
  const lines = (folds ? body.replaceAll(FOLD_AT, '$1\n') : body).split('\n');
  const indented = lines.map((line) => (line === '' ? '\n' : `${newLine(column + style.mapIndent)}${line}`));
  return `${folds ? '>' : '|'}${body === text ? '-' : ''}${indented.join('')}`;
}

/** What follows the colon of a key, or the dash of an item, that stands at `column`. */
export function renderAfter(mark: ':' | '-', data: Data, column: number, style: Style, like = ''): string {
  if (typeof data === 'string') return ` ${renderText(data, column, style, like)}`;
  if (isMap(data) && Object.keys(data).length > 0) {
    const inner = column + (mark === '-' ? 2 : style.mapIndent);
    const pairs = Object.entries(data).map(([key, value]) => renderPair(key, value, inner, style));
    return `${mark === '-' ? ' ' : newLine(inner)}${pairs.join(newLine(inner))}`;
  }
  const isWord = (item: Data): boolean => typeof item === 'string' && !/\s/.test(item);
  if (!Array.isArray(data) || data.length === 0 || mark === '-' || (column > 0 && data.every(isWord))) {
    return ` ${renderInline(data, false)}`;
  }
  return renderItems(data, column + style.listIndent, style);
}

export function renderPair(key: string, value: Data, column: number, style: Style): string {
  return `${renderInline(key, false)}:${renderAfter(':', value, column, style)}`;
}

/** Each item starts with a line end. */
export function renderItems(items: Data[], column: number, style: Style): string {
  return items.map((item) => `${newLine(column)}-${renderAfter('-', item, column, style)}`).join('');
}

export function renderDocument(data: Data): string {
  if (!isMap(data)) return `${renderInline(data, false)}\n`;
  return Object.entries(data)
    .map(([key, value]) => `${renderPair(key, value, 0, DEFAULT_STYLE)}\n`)
    .join('');
}
