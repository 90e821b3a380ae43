import { closeSync, existsSync, openSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { CtxkitError, messageOf, systemCode } from './errors';
import { packagePath } from './package';
import { uptime } from './time';

export const IN_MEMORY = ':memory:';
/** A database on disk that has no name, and goes when it is closed or its process dies. */
export const TEMPORARY = '';
export const DATABASE_SUFFIXES = ['', '-wal', '-shm'];

/** The next process to open the database reads all of the log that was left. */
const MOST_LOG_LEFT = 1.5 * 2 ** 20;

export type Value = string | number | null;
/** Positional values, or one object of named ones. */
type Parameters = Value[] | [object];

/** Naming the add-on's file spares a search that costs about 10 ms on each start. */
function findAddOn(): string {
  const file = 'build/Release/better_sqlite3.node';
  const nested = packagePath('node_modules/better-sqlite3', file);
  if (existsSync(nested)) return nested;
  const modules = process.getBuiltinModule('node:module');
  return join(dirname(modules.createRequire(import.meta.url).resolve('better-sqlite3/package.json')), file);
}

let addOn: string | undefined;
const addOnPath = (): string => (addOn ??= findAddOn());

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

function connect(path: string, timeout: number): Sqlite.Database {
  try {
    return new Sqlite(path, { timeout, nativeBinding: addOnPath() });
  } catch (error) {
    if (systemCode(error).startsWith('SQLITE_')) throw error;
    throw new CtxkitError('unavailable', `The SQLite add-on did not load: ${messageOf(error).split('\n')[0]}`, {
      code: 'SQLITE_ADD_ON',
      hint: `Run \`npm rebuild better-sqlite3\` in ${packagePath()}. This is needed after a Node upgrade, or an install that ran no scripts.`,
      cause: error,
    });
  }
}

export function isCorrupt(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(systemCode(error));
}

export function isBusy(error: unknown): boolean {
  return systemCode(error).startsWith('SQLITE_BUSY');
}

/** A connection that prepares each statement once. */
export class Database {
  readonly path: string;
  /** Damage deep in a file shows only to the statement that reads it. The owner looks here afterwards. */
  isDamaged = false;
  private readonly connection: Sqlite.Database;
  private readonly inode: number | undefined;
  private readonly timeoutMs: number;
  // oxlint-disable-next-line typescript/no-explicit-any -- each caller states the row type of its own SQL
  private readonly statements = new Map<string, Sqlite.Statement<unknown[], any>>();

  constructor(path: string, timeoutMs = 15_000) {
    this.path = path;
    this.timeoutMs = timeoutMs;
    if (path !== IN_MEMORY && path !== TEMPORARY) {
      // SQLite gives its side files the mode of the main one.
      if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
      this.inode = inodeOf(path);
    }
    this.connection = connect(path, timeoutMs);
  }

  /** Whether its file has been deleted, or another put in its place, since it was opened. */
  get isReplaced(): boolean {
    return this.inode !== undefined && this.inode !== inodeOf(this.path);
  }

  private watched<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.isDamaged ||= isCorrupt(error);
      throw error;
    }
  }

  private prepared<Row>(sql: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.watched(() => this.prepared<Row>(sql).all(...parameters));
  }

  /** For more rows than memory should hold. The connection can write nothing until the last is read. */
  *each<Row>(sql: string): Generator<Row> {
    try {
      yield* this.prepared<Row>(sql).iterate();
    } catch (error) {
      this.isDamaged ||= isCorrupt(error);
      throw error;
    }
  }

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.watched(() => this.prepared<Row>(sql).get(...parameters));
  }

  /** Rows as arrays, which the add-on makes in half the time of objects. */
  tuples<Row extends Value[]>(sql: string, ...parameters: Parameters): Row[] {
    return this.watched(() =>
      this.prepared<Row>(sql)
        .raw()
        .all(...parameters),
    );
  }

  /** The first column of each row. */
  column<Cell>(sql: string, ...parameters: Parameters): Cell[] {
    return this.watched(() =>
      this.prepared<Cell>(sql)
        .pluck()
        .all(...parameters),
    );
  }

  number(sql: string, ...parameters: Parameters): number {
    return this.column<number | null>(sql, ...parameters)[0] ?? 0;
  }

  run(sql: string, ...parameters: Parameters): { changes: number; rowid: number } {
    const { changes, lastInsertRowid } = this.watched(() => this.prepared(sql).run(...parameters));
    return { changes, rowid: Number(lastInsertRowid) };
  }

  /** Columns are named by the row's keys. With `ifAbsent`, a row that is already there is left as it is. */
  insert(table: string, row: Record<string, Value>, ifAbsent = false): { changes: number; rowid: number } {
    const columns = Object.keys(row);
    const values = columns.map(() => '?').join(', ');
    const sql = `INSERT ${ifAbsent ? 'OR IGNORE' : ''} INTO ${table} (${columns.join(', ')}) VALUES (${values})`;
    return this.run(sql, ...Object.values(row));
  }

  exec(sql: string): void {
    this.watched(() => this.connection.exec(sql));
  }

  /** Takes the write lock at the start: a transaction that upgrades later fails instead of waiting. */
  write<Result>(work: () => Result): Result {
    return this.connection.transaction(work).immediate();
  }

  /** What `work` writes is seen by `work` alone, and then taken back. */
  tryOut(work: () => void): void {
    this.exec('BEGIN IMMEDIATE');
    try {
      work();
    } finally {
      if (this.connection.inTransaction) this.exec('ROLLBACK');
    }
  }

  /** Every query in `work` sees the same state. */
  read<Result>(work: () => Result): Result {
    return this.connection.transaction(work).deferred();
  }

  /** Switching a new file to WAL ignores the busy timeout, so processes that start together take turns here. */
  useWriteAheadLog(): void {
    const deadline = uptime() + this.timeoutMs;
    for (;;) {
      try {
        this.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304');
        return;
      } catch (error) {
        if (!isBusy(error) || uptime() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }

  /** Empties the write-ahead log, unless that would mean waiting for another process. */
  checkpointIfIdle(): void {
    try {
      this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } finally {
      this.exec(`PRAGMA busy_timeout = ${this.timeoutMs}`);
    }
  }

  close(): void {
    this.connection.close();
  }

  /**
   * The last connection to close folds the write-ahead log into the file, and waits for the disk. One that is read-only
   * cannot, so closing after it leaves a short log to a later process. What was committed is as safe either way.
   */
  closeLeavingLog(): void {
    const logBytes = statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size ?? Infinity;
    const isKept = logBytes < MOST_LOG_LEFT && !this.isDamaged && !this.isReplaced;
    const reader = isKept ? new Sqlite(this.path, { readonly: true, timeout: 0, nativeBinding: addOnPath() }) : null;
    try {
      reader?.exec('PRAGMA user_version');
    } finally {
      this.close();
      reader?.close();
    }
  }
}

/** Reads JSON that ctxkit itself stored. Anything from outside goes through a schema instead. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the caller states what it stored
export function fromStored<Stored>(json: string): Stored {
  return JSON.parse(json);
}

/** Binds a list as one parameter: `WHERE id IN ${LIST}` with `JSON.stringify(ids)`. */
export const LIST = '(SELECT value FROM json_each(?))';

/** The value for `HOLDS`, which finds text in a column whatever its ASCII letter case, without copying the column. */
export function holding(text: string | undefined): string | undefined {
  return text === undefined ? undefined : `%${text.replaceAll(/[\\%_]/g, '\\$&')}%`;
}
export const HOLDS = "LIKE ? ESCAPE '\\'";

/** A WHERE clause from the conditions whose value was given, and the values to bind. */
export function whereGiven(
  conditions: [sql: string, value: string | undefined][],
  always: string[] = [],
): [string, ...string[]] {
  const given = conditions.filter((condition): condition is [string, string] => condition[1] !== undefined);
  const clauses = [...given.map(([sql]) => sql), ...always];
  return [clauses.length > 0 ? `WHERE ${clauses.join(' AND ')}` : '', ...given.map(([, value]) => value)];
}
