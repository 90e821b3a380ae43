// Node's own SQLite, made to behave as the add-on does. It needs no install script and no compiler.
import { systemCode } from './errors';
import type { Connection, ConnectionOptions, Statement } from './sqlite-connection';

// The types of Node 20 do not describe `node:sqlite`.
interface NodeStatement {
  all(...parameters: unknown[]): unknown[][];
  get(...parameters: unknown[]): unknown[] | undefined;
  iterate(...parameters: unknown[]): Iterable<unknown[]>;
  run(...parameters: unknown[]): ReturnType<Statement['run']>;
  columns(): { name: string }[];
  setAllowUnknownNamedParameters(isOn: boolean): void;
  setReadBigInts(isOn: boolean): void;
  setReturnArrays(isOn: boolean): void;
}
interface NodeDatabase {
  isOpen: boolean;
  isTransaction: boolean;
  prepare(sql: string): NodeStatement;
  exec(sql: string): void;
  function: Connection['function'];
  close(): void;
}
interface NodeSqlite {
  DatabaseSync: new (path: string, options: ConnectionOptions) => NodeDatabase;
  StatementSync: { prototype: object };
}
declare global {
  namespace NodeJS {
    interface Process {
      getBuiltinModule(id: 'node:sqlite'): NodeSqlite | undefined;
    }
  }
}

function load(): NodeSqlite | null {
  // Node 22 warns on stderr that the module is experimental, and a host would show that for every hook.
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const sqlite = process.getBuiltinModule('node:sqlite');
    // This method came with full-text search and the busy timeout, in Node 22.16 and 24.
    return sqlite && 'setReturnArrays' in sqlite.StatementSync.prototype ? sqlite : null;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Node gives only the number (sqlite.org/rescode.html). An extended code that is not listed goes by its lowest byte. */
const CODES: Record<number, string> = {
  5: 'BUSY',
  6: 'LOCKED',
  8: 'READONLY',
  10: 'IOERR',
  11: 'CORRUPT',
  13: 'FULL',
  14: 'CANTOPEN',
  19: 'CONSTRAINT',
  26: 'NOTADB',
  787: 'CONSTRAINT_FOREIGNKEY',
  1032: 'READONLY_DBMOVED',
  1299: 'CONSTRAINT_NOTNULL',
  1555: 'CONSTRAINT_PRIMARYKEY',
  2067: 'CONSTRAINT_UNIQUE',
  4874: 'IOERR_SHMSIZE',
};

function named(error: unknown): unknown {
  if (systemCode(error) !== 'ERR_SQLITE_ERROR' || !(error instanceof Error)) return error;
  const number = 'errcode' in error ? Number(error.errcode) : 1;
  return Object.assign(error, { code: `SQLITE_${CODES[number] ?? CODES[number & 0xff] ?? 'ERROR'}` });
}

function namingErrors<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw named(error);
  }
}

function cellOf(value: unknown): unknown {
  // Integers are read as big ones, because Node otherwise refuses a whole query for one above 2^53.
  if (typeof value === 'bigint') return Number(value);
  return value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : value;
}

function prepare(database: NodeDatabase, sql: string): NodeStatement {
  const statement = namingErrors(() => database.prepare(sql));
  statement.setAllowUnknownNamedParameters(true);
  statement.setReadBigInts(true);
  // Node's own row objects have no prototype, and take longer to make than ours.
  statement.setReturnArrays(true);
  return statement;
}

function toBound(database: NodeDatabase, value: unknown): unknown {
  if (value instanceof Uint8Array) return value;
  if (typeof value === 'object' && value !== null)
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, toBound(database, inner)]));
  if (typeof value !== 'string' || !value.includes('\0')) return value ?? null;
  // Some versions of Node read text only as far as its first NUL. There, one character is given up to keep the rest.
  const readsNul = prepare(database, 'SELECT char(0)').get()?.[0] === '\0';
  return readsNul ? value : value.replaceAll('\0', '\uFFFD');
}

class BuiltInStatement implements Statement {
  private readonly database: NodeDatabase;
  private readonly statement: NodeStatement;
  private shape: 'object' | 'array' | 'cell' = 'object';

  constructor(database: NodeDatabase, sql: string) {
    this.database = database;
    this.statement = prepare(database, sql);
  }

  private bound(parameters: unknown[]): unknown[] {
    return parameters.map((value) => toBound(this.database, value));
  }

  /** Call it once the statement has run: a migration may have changed the columns of `SELECT *`. */
  private rowMaker(): (cells: unknown[]) => unknown {
    if (this.shape === 'array') return (cells) => cells.map(cellOf);
    if (this.shape === 'cell') return (cells) => cellOf(cells[0]);
    const names = this.statement.columns().map(({ name }) => name);
    return (cells) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, index) => (row[name] = cellOf(cells[index])));
      return row;
    };
  }

  all(...parameters: unknown[]): unknown[] {
    const rows = namingErrors(() => this.statement.all(...this.bound(parameters)));
    return rows.length > 0 ? rows.map(this.rowMaker()) : [];
  }

  get(...parameters: unknown[]): unknown {
    const cells = namingErrors(() => this.statement.get(...this.bound(parameters)));
    return cells && this.rowMaker()(cells);
  }

  *iterate(...parameters: unknown[]): Generator {
    let toRow;
    try {
      for (const cells of this.statement.iterate(...this.bound(parameters))) yield (toRow ??= this.rowMaker())(cells);
    } catch (error) {
      throw named(error);
    }
  }

  run(...parameters: unknown[]): ReturnType<Statement['run']> {
    return namingErrors(() => this.statement.run(...this.bound(parameters)));
  }

  raw(): Statement {
    this.shape = 'array';
    return this;
  }

  pluck(): Statement {
    this.shape = 'cell';
    return this;
  }
}

let sqlite: NodeSqlite | null | undefined;

/** Null on a Node whose SQLite is missing or too old. */
export function connectBuiltIn(path: string, options: ConnectionOptions): Connection | null {
  if (sqlite === undefined) sqlite = load();
  if (!sqlite) return null;
  const { DatabaseSync } = sqlite;
  const database = namingErrors(() => new DatabaseSync(path, options));
  return {
    get inTransaction() {
      return database.isOpen && database.isTransaction;
    },
    prepare: (sql) => new BuiltInStatement(database, sql),
    exec: (sql) => namingErrors(() => database.exec(sql)),
    function: (name, compute) => database.function(name, compute),
    close() {
      if (database.isOpen) database.close();
    },
  };
}
