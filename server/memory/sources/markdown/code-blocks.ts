import { fenced } from '#shared/fenced';
import { announcesBan } from '../stance';

/** A part of a code block that makes sense alone. */
export interface CodePart {
  /** Lines below the opening fence. */
  offset: number;
  lines: number;
  content: string;
  /** What its key is made from, where that is less than its content. */
  piece?: string;
  /** For a row of a directory tree: the folder that it stands in, and its whole path if it has a remark. */
  folder?: string;
  path?: string;
}

const BRANCH = /^([│|\s]*)[├└|`+][─-]{1,3} ?(\S+)(.*)$/;
const SHELL = /^(|sh|bash|zsh|shell|console|text|txt|plaintext|powershell)$/i;
const SETS_UP = /^(cd|pushd|export|source) [^&;]*$/;
const LONG_BLOCK_LINES = 12;

/** Where the name starts in a row of a tree. */
export function depthOfRow(line: string): number {
  return line.search(/[^\s│|├└─`+-]/);
}

/** A row with no remark says only that its file exists, so a run of those in one folder is one part. */
function withBareRowsJoined(rows: CodePart[]): CodePart[] {
  const parts: CodePart[] = [];
  for (const [index, row] of rows.entries()) {
    const [last, next] = [parts.at(-1), rows[index + 1]];
    const isNamedByItsRows = next?.folder?.startsWith(`${row.folder}${row.content.replace(/\/$/, '')}/`);
    if (!row.path && isNamedByItsRows) continue;
    if (row.path || !last || last.path || last.folder !== row.folder) parts.push(row);
    else Object.assign(last, { lines: row.offset + 1 - last.offset, content: `${last.content}\n${row.content}` });
  }
  return parts;
}

function treeRows(lines: string[]): CodePart[] {
  const rows: CodePart[] = [];
  let parents: { indent: number; name: string }[] = [];
  lines.forEach((line, index) => {
    const [, lead, branch, remark = ''] = BRANCH.exec(line) ?? [];
    const [top = '', ...words] = line.trim().split(/\s+/);
    const previous = rows.at(-1);
    if (branch === undefined && previous && /^[│|\s]/.test(line)) {
      const continued = line.replace(/^[│|\s]+#?/, '').trim();
      if (continued === '') return;
      if (previous.offset !== index) previous.piece ??= previous.content;
      Object.assign(previous, { lines: index + 2 - previous.offset, content: `${previous.content}\n${continued}` });
      return;
    }
    const [indent, name] = lead === undefined ? [-1, top] : [lead.length, branch ?? ''];
    const note = (branch === undefined ? words.join(' ') : remark).trim().replaceAll(/\s+/g, ' ');
    parents = parents.filter((parent) => parent.indent < indent);
    const folder = parents.map((parent) => `${parent.name.replace(/\/$/, '')}/`).join('');
    if (name === '') return;
    parents.push({ indent, name });
    const path = note === '' ? undefined : `${folder}${name}`;
    rows.push({ offset: index + 1, lines: 1, content: `${name} ${note}`.trim(), folder, path });
  });
  return rows.some(({ path }) => path) ? withBareRowsJoined(rows) : [];
}

function commandGroups(language: string, code: string): CodePart[] {
  let offset = 1;
  return code.split(/\n\n(?=\S)/).map((group) => {
    const part = { offset, lines: group.trimEnd().split('\n').length, content: fenced(language, group.trimEnd()) };
    offset += group.split('\n').length + 1;
    return part;
  });
}

/** Whether each part means the same alone. A comment over several groups, a count or a change of folder ties them together. */
export function standAlone(parts: CodePart[]): boolean {
  return parts.every(({ content, folder }) => {
    if (folder !== undefined) return !content.startsWith('#');
    const lines = content.split('\n').slice(1, -1);
    const comments = lines.filter((line) => line.startsWith('#'));
    const isDescribed = lines[0]?.startsWith('#') === true && comments.length < lines.length;
    const isTied = (comment: string): boolean => /^#\W*(\p{L}+ ?)?\d+[.):]/u.test(comment) || announcesBan(comment);
    const hasTwoLabels = /^#.*[:：]$/.test(lines[0] ?? '') && lines[1]?.startsWith('#') === true;
    return isDescribed && !hasTwoLabels && !comments.some(isTied) && !lines.some((line) => SETS_UP.test(line));
  });
}

/**
 * A directory tree becomes its rows, and a long list of commands its groups: whole, neither would
 * fit a pack. Null for a block that should stay in one piece.
 */
export function splitCodeBlock(language: string, code: string): CodePart[] | null {
  const lines = code.split('\n');
  if (lines.length <= LONG_BLOCK_LINES) return null;
  const isTree = lines.filter((line) => /^[│|\s]*[├└|`+][─-]{1,3} ?[\w.[(@]/.test(line)).length >= lines.length / 2;
  const rows = isTree ? treeRows(lines) : [];
  if (rows.length > 0) return rows;
  const isCommandList = SHELL.test(language) && (code.match(/\n\n# /g)?.length ?? 0) >= 2;
  return isCommandList ? commandGroups(language, code) : null;
}
