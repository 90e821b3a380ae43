import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Decompress } from 'fzstd';
import { isRecord, sumBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { readBounded, statOrNull } from '#platform/files';
import { parseObject } from '#platform/json-text';
import { IMPORT_LIMITS } from '#shared/limits/import';
import type { Payload } from '../payload';
import type { Row, TranscriptFormat } from './reader';
import { recordsIn } from './rows';

const NEWLINE = 10;
const FIRST_CHUNK_BYTES = 2 ** 14;
const CHUNK_BYTES = 2 ** 18;
/** Even so few can unpack to 32 MiB. */
const PACKED_BYTES = 2 ** 10;

/** Each overwrites the last. The file is open only while one is read, since a session may have hundreds under way. */
function* chunksOf(path: string, mostBytes: number): Generator<Buffer> {
  let chunk = Buffer.allocUnsafe(FIRST_CHUNK_BYTES);
  for (let position = 0; position < mostBytes;) {
    if (position > 0 && chunk.length < CHUNK_BYTES) chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const descriptor = openSync(path, 'r');
    let length: number;
    try {
      length = readSync(descriptor, chunk, 0, chunk.length, position);
    } finally {
      closeSync(descriptor);
    }
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}

function* unpackedChunksOf(path: string, mostBytes: number): Generator<Buffer> {
  const blocks: Buffer[] = [];
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)));
  let bytes = 0;
  for (const chunk of chunksOf(path, Infinity)) {
    for (let start = 0; start < chunk.length && bytes < mostBytes; start += PACKED_BYTES) {
      stream.push(Buffer.from(chunk.subarray(start, start + PACKED_BYTES)));
      bytes += sumBy(blocks, ({ length }) => length);
      yield* blocks.splice(0);
    }
    if (bytes >= mostBytes) return;
  }
  stream.push(new Uint8Array(), true);
  yield* blocks;
}

type Shorten = TranscriptFormat['shorten'];

function rowIn(pieces: Buffer[], bytes: number, shorten: Shorten): Row {
  if (bytes > IMPORT_LIMITS.lineBytes) return 'broken';
  const line = (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
  const text = (shorten?.(line) ?? line).toString();
  return parseObject(text) ?? (text.trim() === '' ? 'blank' : 'broken');
}

function* lineRows(path: string, mostBytes: number, shorten: Shorten): Generator<Row> {
  let [pieces, bytes]: [Buffer[], number] = [[], 0];
  for (const chunk of (path.endsWith('.zst') ? unpackedChunksOf : chunksOf)(path, mostBytes)) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end === -1 ? chunk.length : end);
      bytes += piece.length;
      if (bytes <= IMPORT_LIMITS.lineBytes) pieces.push(end === -1 ? Buffer.from(piece) : piece);
      if (end === -1) break;
      yield rowIn(pieces, bytes, shorten);
      [pieces, bytes, start] = [[], 0, end + 1];
    }
  }
  const last = rowIn(pieces, bytes, shorten);
  yield last === 'broken' ? 'unfinished' : last;
}

/** One JSON document: its own fields are the first row, and its `messages` the rest. */
function documentRows(path: string): Row[] {
  const bytes = readBounded(path, IMPORT_LIMITS.documentBytes);
  if ('code' in bytes) throw new CtxkitError('invalid', `It ${bytes.message}.`);
  const document = parseObject(bytes.toString());
  if (!document) throw new CtxkitError('invalid', 'It is not a JSON object, or was cut short.');
  return [{ ...document, messages: undefined }, ...recordsIn(document, 'messages')];
}

/** One row for each line, in little memory whatever the size of the file. */
export function rowsOf(path: string, shorten?: Shorten, mostBytes = Infinity): Iterable<Row> {
  return path.endsWith('.json') ? documentRows(path) : lineRows(path, mostBytes, shorten);
}

/** The rows among which a transcript says whose it is. */
export function* headRows(path: string): Generator<Payload> {
  let [hasRows, hasText] = [false, false];
  for (const row of rowsOf(path, undefined, IMPORT_LIMITS.headBytes)) {
    hasText ||= row !== 'blank';
    hasRows ||= isRecord(row);
    if (isRecord(row)) yield row;
  }
  if (hasText && !hasRows) throw new CtxkitError('invalid', 'None of its lines is a JSON object.');
}

/** A file that was unpacked stands in for its archive. */
export function withoutUnpacked(paths: string[]): string[] {
  return paths.filter((path) => !path.endsWith('.zst') || !statOrNull(path.slice(0, -'.zst'.length)));
}

/** The regular files at any depth whose names match. A link to a folder is not followed, as it may lead in a circle. */
export function filesUnder(folder: string, name: RegExp): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) return filesUnder(path, name);
        return name.test(entry.name) && (entry.isFile() || statOrNull(path)?.isFile()) ? path : [];
      })
      .sort();
  } catch {
    return [];
  }
}
