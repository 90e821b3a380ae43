import { readFileSync, writeFileSync } from 'node:fs';
import { git } from '#platform/git';
import { unicodeEscape } from '#platform/text';
import { now } from '#platform/time';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import { SESSION_TRAILER } from './commit';

export interface Trailers {
  session: string | undefined;
  /** The `.ctx` files in the commit. */
  files: string[];
  entries: number;
}

/** Never the subject. A value may go on over indented lines. */
const OURS = /\nCtxkit-(Session|Files|Entries|Timestamp):.*(\n[ \t]+\S.*)*/gi;
const SCISSORS = /^\S+ -{24} >8 -{24}$[^]*/m;
/** Commit linters refuse longer lines. */
const LINE_WIDTH = 100;

/** One line, whatever the value holds. */
function valueText(value: string): string {
  if (!/[\p{C}\p{Zl}\p{Zp}",]/u.test(value)) return value;
  return JSON.stringify(value).replaceAll(/[\u007F-\u009F\u2028\u2029]/g, unicodeEscape);
}

/** Folded as git allows: a line that starts with a space continues the one before. */
function filesTrailer(files: string[]): string {
  const shown = files.slice(0, PULL_REQUEST_LIMITS.trailerFiles).map(valueText);
  const [first, ...rest] = files.length > shown.length ? [...shown, `and ${files.length - shown.length} more`] : shown;
  return rest.reduce((text, file) => {
    const width = text.length - text.lastIndexOf('\n') + file.length + 2;
    return `${text},${width > LINE_WIDTH ? '\n' : ''} ${file}`;
  }, `Ctxkit-Files: ${first}`);
}

export function trailerLines({ session, files, entries }: Trailers): string[] {
  if (session === undefined && files.length === 0) return [];
  return [
    ...(session === undefined ? [] : [`${SESSION_TRAILER}: ${valueText(session)}`]),
    ...(files.length === 0 ? [] : [filesTrailer(files)]),
    ...(entries === 0 ? [] : [`Ctxkit-Entries: ${entries}`]),
    `Ctxkit-Timestamp: ${now().slice(0, 19)}Z`,
  ];
}

/** The message without git's comments, and without the diff that `--verbose` shows. */
export function writtenIn(root: string, file: string): Promise<string> {
  return git(root, ['stripspace', '--strip-comments'], { input: readFileSync(file, 'utf8').replace(SCISSORS, '') });
}

/** Replaces any that the message has. Git places them, so that they join the message's other trailers. */
export async function writeTrailers(root: string, file: string, trailers: Trailers): Promise<void> {
  // As Latin-1, a message in any encoding keeps its bytes.
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll(OURS, ''), 'latin1');
  const lines = trailerLines(trailers);
  if (lines.length === 0) return;
  // Git would take a message such as "#12 Fix it" for a comment, and put the trailers above it.
  if ((await writtenIn(root, file)) === '') return writeFileSync(file, `\n${lines.join('\n')}\n`, { flag: 'a' });
  const placing = ['--in-place', '--no-divider', '--where=end', '--if-exists=add', '--if-missing=add'];
  await git(root, ['interpret-trailers', ...placing, ...lines.map((line) => `--trailer=${line}`), '--', file]);
}
