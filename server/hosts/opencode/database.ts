import { CtxkitError, messageOf } from '#platform/errors';
import { parseObject } from '#platform/json-text';
import { readForeign } from '#platform/sqlite';
import type { Connection } from '#platform/sqlite-connection';
import { IMPORT_LIMITS } from '#shared/limits/import';
import type { Row } from '../transcripts/reader';

// OpenCode keeps every session of every project in one SQLite file, which can reach gigabytes and also holds its
// logins. Only `session`, `message` and `part` are read. The file is opened for a page of rows at a time, so that it
// is never held while OpenCode wants to tidy its log.

const PAGE_BYTES = 2 ** 21;
const PAGE_ROWS = 2000;

export interface StoredSession {
  id: string;
  parent: string | null;
  directory: string;
  createdMs: number;
  updatedMs: number;
}

const SESSION_COLUMNS = 'id, parent_id AS parent, directory, time_created AS createdMs, time_updated AS updatedMs';

/** To the import, an error of SQLite's would be a fault in the ledger. */
function reading<Result>(file: string, work: (database: Connection) => Result): Result {
  try {
    return readForeign(file, work);
  } catch (error) {
    throw new CtxkitError('invalid', `It cannot be read as OpenCode's database: ${messageOf(error)}.`);
  }
}

export function sessionsIn(file: string): StoredSession[] {
  return reading(file, (database) => database.prepare(`SELECT ${SESSION_COLUMNS} FROM session ORDER BY id`).all());
}

/** The session, then the one that started it, and so on up. */
export function lineageOf(file: string, id: string): StoredSession[] {
  const sql = `WITH RECURSIVE above(found) AS (SELECT ? UNION SELECT parent_id FROM session JOIN above ON id = found)
    SELECT ${SESSION_COLUMNS} FROM above CROSS JOIN session ON id = found`;
  return reading(file, (database) => database.prepare(sql).all(id));
}

/** The session, and those of its subagents at any depth. */
export function familyOf(file: string, id: string): string[] {
  const sql = `WITH RECURSIVE below(found) AS (SELECT ? UNION SELECT id FROM session JOIN below ON parent_id = found)
    SELECT found FROM below`;
  return reading(file, (database) => database.prepare(sql).pluck().all(id));
}

/** Null for a session with no message. */
export function firstMessageMs(file: string, session: string): number | null {
  const sql = 'SELECT min(time_created) FROM message WHERE session_id = ?';
  return reading(file, (database) => database.prepare(sql).pluck().get(session));
}

/** A prompt's row holds the diff of all that its turn changed. */
const MESSAGE_DATA = "iif(json_valid(data), json_remove(data, '$.summary.diffs'), NULL)";
const NEXT_MESSAGES = `SELECT id, time_created AS createdMs, ${MESSAGE_DATA} AS data FROM message
  WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id`;
const PARTS = `SELECT iif(length(CAST(data AS BLOB)) <= ${IMPORT_LIMITS.lineBytes}, data, NULL) FROM part
  WHERE message_id = ? ORDER BY id`;

interface StoredMessage {
  id: string;
  createdMs: number;
  data: unknown;
}

type Page = { message: StoredMessage; parts: unknown[] }[];

function pageAfter(database: Connection, session: string, last: Omit<StoredMessage, 'data'>): Page {
  const [page, partsOf]: [Page, ReturnType<Connection['prepare']>] = [[], database.prepare(PARTS).pluck()];
  let bytes = 0;
  for (const message of database.prepare(NEXT_MESSAGES).iterate(session, last.createdMs, last.id)) {
    const parts = partsOf.all(message.id);
    for (const part of parts) bytes += String(part).length;
    if (page.push({ message, parts }) >= PAGE_ROWS || bytes >= PAGE_BYTES) break;
  }
  return page;
}

/** One row for each message, with its `parts`. A part that cannot be read follows it as a broken row. */
export function* messagesOf(file: string, session: string): Generator<Row> {
  const parsed = (data: unknown): ReturnType<typeof parseObject> => parseObject(String(data));
  let last = { id: '', createdMs: -1 };
  for (;;) {
    const page = reading(file, (database) => pageAfter(database, session, last));
    if (page.length === 0) return;
    for (const { message, parts: stored } of page) {
      const [fields, parts] = [parsed(message.data), stored.flatMap((part) => parsed(part) ?? [])];
      if (fields) yield { ...fields, id: message.id, createdMs: message.createdMs, parts };
      if (!fields || parts.length < stored.length) yield 'broken';
      last = message;
    }
  }
}
