import { closeSync, existsSync, openSync, statSync } from 'node:fs';
import { messageOf, systemCode } from './errors';
import { connectAddOn } from './sqlite-add-on';
import { connectBuiltIn } from './sqlite-built-in';
import type { Connection, ConnectionOptions, Statement } from './sqlite-connection';
import { pause, uptime } from './time';

export const IN_MEMORY = ':memory:';
/** A database on disk that has no name, and goes when it is closed or its process dies. */
export const TEMPORARY = '';
export const DATABASE_SUFFIXES = ['', '-wal', '-shm'];

/** The next process to open the database reads all of the log that was left. */
const MOST_LOG_LEFT = 1.5 * 2 ** 20;

export type Value = string | number | null;
/** Positional values, or one object of named ones. */
type Parameters = Value[] | [object];

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

function connect(path: string, options: ConnectionOptions): Connection {
  return connectBuiltIn(path, options) ?? connectAddOn(path, options);
}

/** Reads another program's database, which is neither made nor changed. */
export function readForeign<Result>(path: string, work: (connection: Connection) => Result): Result {
  const connection = connect(path, { timeout: 5000, readOnly: true });
  try {
    return work(connection);
  } finally {
    connection.close();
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
  private readonly connection: Connection;
  private readonly inode: number | undefined;
  private readonly timeoutMs: number;
  private readonly statements = new Map<string, Statement>();
  private readonly functions = new Set<string>();

  constructor(path: string, timeoutMs = 15_000) {
    this.path = path;
    this.timeoutMs = timeoutMs;
    if (path !== IN_MEMORY && path !== TEMPORARY) {
      // SQLite gives its side files the mode of the main one.
      if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
      this.inode = inodeOf(path);
    }
    this.connection = connect(path, { timeout: timeoutMs, readOnly: false });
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

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.watched(() => this.prepared(sql).all(...parameters));
  }

  /** For more rows than memory should hold. The connection can write nothing until the last is read. */
  *each<Row>(sql: string): Generator<Row> {
    try {
      yield* this.prepared(sql).iterate();
    } catch (error) {
      this.isDamaged ||= isCorrupt(error);
      throw error;
    }
  }

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.watched(() => this.prepared(sql).get(...parameters));
  }

  /** Rows as arrays, which take half the time of objects. */
  tuples<Row extends Value[]>(sql: string, ...parameters: Parameters): Row[] {
    return this.watched(() =>
      this.prepared(sql)
        .raw()
        .all(...parameters),
    );
  }

  /** The first column of each row. */
  column<Cell>(sql: string, ...parameters: Parameters): Cell[] {
    return this.watched(() =>
      this.prepared(sql)
        .pluck()
        .all(...parameters),
    );
  }

  number(sql: string, ...parameters: Parameters): number {
    return this.column<number | null>(sql, ...parameters)[0] ?? 0;
  }

  run(sql: string, ...parameters: Parameters): { changes: number; rowid: number } {
    const { changes, lastInsertRowid } = this.watched(() => this.prepared(sql).run(...parameters));
    return { changes: Number(changes), rowid: Number(lastInsertRowid) };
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

  /** Lets SQL call a function of one text. */
  define(name: string, compute: (text: string) => string): void {
    if (!this.functions.has(name)) this.connection.function(name, compute);
    this.functions.add(name);
  }

  /** Inside another transaction it is a savepoint, so that a failure takes back only its own work. */
  private transaction<Result>(begin: string, work: () => Result): Result {
    const [start, keep, undo] = this.connection.inTransaction
      ? ['SAVEPOINT nested', 'RELEASE nested', 'ROLLBACK TO nested; RELEASE nested']
      : [begin, 'COMMIT', 'ROLLBACK'];
    this.run(start);
    try {
      const result = work();
      this.run(keep);
      return result;
    } catch (error) {
      // After some failures, such as a full disk, SQLite has rolled back by itself.
      if (this.connection.inTransaction) this.exec(undo);
      throw error;
    }
  }

  /** It changes with each commit of any process. */
  writeCounts(): number[] {
    return [this.number('PRAGMA data_version'), this.number('SELECT total_changes()')];
  }

  /** Reads all of it, and says what is damaged. */
  faults(most: number): string[] {
    try {
      return this.column<string>(`PRAGMA quick_check(${most})`).filter((line) => line !== 'ok');
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      return [messageOf(error)];
    }
  }

  /** Takes the write lock at the start: a transaction that upgrades later fails instead of waiting. */
  write<Result>(work: () => Result): Result {
    return this.transaction('BEGIN IMMEDIATE', work);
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

  /** Every query in `work` sees the same state. It is also faster, since each would otherwise lock the file anew. */
  read<Result>(work: () => Result): Result {
    return this.transaction('BEGIN', work);
  }

  /** Switching a new file to WAL ignores the busy timeout, so processes that start together take turns here. */
  useWriteAheadLog(): void {
    const deadline = uptime() + this.timeoutMs;
    for (;;) {
      try {
        this.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304');
        // The add-on keeps this many kB of pages by default, and Node's own SQLite an eighth of it.
        this.exec('PRAGMA cache_size = -16000');
        return;
      } catch (error) {
        if (!isBusy(error) || uptime() > deadline) throw error;
        pause(10);
      }
    }
  }

  /**
   * For many statements that each set off triggers, whose undo records would otherwise go through a temporary file.
   * Their many commits touch the same pages, so the log is copied back less often.
   */
  async inBulk(work: () => Promise<void>): Promise<void> {
    this.exec('PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 10000');
    try {
      await work();
    } finally {
      this.exec('PRAGMA temp_store = DEFAULT; PRAGMA wal_autocheckpoint = 1000');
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
    const reader = isKept ? connect(this.path, { timeout: 0, readOnly: true }) : null;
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

/** A WHERE clause from the conditions whose value was given, and the values to bind. */
export function whereGiven(
  conditions: [sql: string, value: string | undefined][],
  always: string[] = [],
): [string, ...string[]] {
  const given = conditions.filter((condition): condition is [string, string] => condition[1] !== undefined);
  const clauses = [...given.map(([sql]) => sql), ...always];
  return [clauses.length > 0 ? `WHERE ${clauses.join(' AND ')}` : '', ...given.map(([, value]) => value)];
}

export function sqliteVersion(): string {
  const database = new Database(IN_MEMORY);
  const version = database.column<string>('SELECT sqlite_version()').join('');
  database.close();
  return version;
}
