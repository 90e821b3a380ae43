/* oxlint-disable typescript/no-explicit-any -- each caller states the row type of its own SQL */

/** What ctxkit asks of SQLite, in the shape that better-sqlite3 gives it. Errors have a `code` such as `SQLITE_BUSY`. */
export interface Connection {
  readonly inTransaction: boolean;
  prepare(sql: string): Statement;
  exec(sql: string): void;
  function(name: string, compute: (text: any) => string): void;
  close(): void;
}

export interface Statement {
  all(...parameters: unknown[]): any[];
  get(...parameters: unknown[]): any;
  iterate(...parameters: unknown[]): Iterable<any>;
  run(...parameters: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  /** Makes each row an array. */
  raw(): Statement;
  /** Makes each row its first column. */
  pluck(): Statement;
}

export interface ConnectionOptions {
  timeout: number;
  readOnly: boolean;
}
