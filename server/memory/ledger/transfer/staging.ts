import * as z from 'zod/mini';
import { CtxkitError, messageOf, systemCode } from '#platform/errors';
import { readLines } from '#platform/lines';
import { sanitize } from '#platform/secrets';
import { Database, TEMPORARY } from '#platform/sqlite';
import { exportEnd, exportHeader, exportRow, type ExportRow } from '#shared/ledger';
import { LEDGER_LIMITS } from '#shared/limits/ledger';
import { MIGRATIONS } from '../migrations';
import { runMigrations } from '../open';
import { CARRIED_TABLES, columnsOf, type Column } from '../tables';
import { checkedCell } from './cells';

// An export is first loaded into a scratch ledger of its own version, which is then migrated like any other. So an old
// export needs no reader of its own, and a bad line is found before the real ledger is touched.

export interface ExportFile {
  name: string;
  open: () => AsyncIterable<Uint8Array>;
}

const NOTHING_IMPORTED = 'Nothing was imported.';

function refuse(problem: string): never {
  throw new CtxkitError('invalid', problem);
}

/** One export, from its first line to its last. */
class Stage {
  readonly ledger = new Database(TEMPORARY);
  isComplete = false;
  private readonly version: number;
  private readonly columns = new Map<string, Column[]>();

  constructor(version: number) {
    this.version = version;
    this.ledger.exec('PRAGMA foreign_keys = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; BEGIN');
    runMigrations(this.ledger, 0, version);
    for (const table of Object.keys(CARRIED_TABLES)) this.columns.set(table, columnsOf(this.ledger, table));
  }

  add({ table, row }: ExportRow): void {
    const columns = this.columns.get(table) ?? [];
    if (columns.length === 0) refuse(`an export has no table "${sanitize(table, 60)}"`);
    const unknown = Object.keys(row).find((name) => !columns.some((column) => column.name === name));
    if (unknown !== undefined) refuse(`${table} has no column "${sanitize(unknown, 60)}"`);
    const cells = columns
      .filter(({ name, pk }) => pk > 0 || name in row)
      .map((column) => [column.name, checkedCell(CARRIED_TABLES[table] ?? {}, column, row[column.name] ?? null)]);
    try {
      this.ledger.insert(table, Object.fromEntries(cells));
    } catch (error) {
      const code = systemCode(error);
      if (code === 'SQLITE_CONSTRAINT_NOTNULL') refuse(`${messageOf(error).split(': ').at(-1)} must be given`);
      // A line that is there twice counts once.
      if (!/^SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE)/.test(code)) throw error;
    }
  }

  complete(): void {
    runMigrations(this.ledger, this.version);
    this.ledger.exec('COMMIT');
    this.isComplete = true;
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function stageFor(value: unknown, ownCommits: string[]): Stage {
  const header = z.safeParse(exportHeader, value);
  if (!header.success) refuse('this is not the first line of a file from `ctxkit ledger export`');
  const { first_commits: theirs = [] } = header.data;
  if (theirs.length > 0 && ownCommits.length > 0 && !theirs.some((id) => ownCommits.includes(id))) {
    throw new CtxkitError(
      'conflict',
      'this was exported from a repository that has no commit in common with this one',
      {
        code: 'OTHER_REPOSITORY',
        hint: 'If it is this one, and its history was rewritten, pass --force.',
      },
    );
  }
  if (header.data.version <= MIGRATIONS.length) return new Stage(header.data.version);
  throw new CtxkitError('unavailable', 'this was exported by a newer ctxkit', {
    code: 'LEDGER_TOO_NEW',
    hint: 'Upgrade ctxkit.',
  });
}

function takeLine(stages: Stage[], line: string, ownCommits: string[]): void {
  const [value, stage] = [parsed(line), stages.at(-1)];
  if (!stage || stage.isComplete) return void stages.push(stageFor(value, ownCommits));
  const row = z.safeParse(exportRow, value);
  if (row.success) stage.add(row.data);
  else if (z.safeParse(exportEnd, value).success) stage.complete();
  else if (value === undefined) refuse('this line is not JSON, or the file was cut short here');
  else if (z.safeParse(exportHeader, value).success) refuse('the export before this line was cut short');
  else refuse('expected a "table", and a "row" of texts, numbers and nulls');
}

async function readInto(stages: Stage[], { name, open }: ExportFile, ownCommits: string[]): Promise<void> {
  const earlier = stages.length;
  let number = 0;
  try {
    for await (const lines of readLines(open(), name, LEDGER_LIMITS.exportLineCharacters)) {
      for (const line of lines) {
        number++;
        // `trim` also drops the byte order mark of a file that was joined to another.
        if (line.trim() !== '') takeLine(stages, line.trim(), ownCommits);
      }
    }
    if (stages.length === earlier) refuse('the file is empty');
    if (!stages.at(-1)?.isComplete) refuse('the file was cut short after this line');
  } catch (error) {
    if (systemCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      refuse(`${name} is not UTF-8 or UTF-16 text. Unpack it if it is compressed. ${NOTHING_IMPORTED}`);
    if (!(error instanceof CtxkitError) || error.kind === 'too_large') throw error;
    throw new CtxkitError(error.kind, `${name}:${Math.max(number, 1)}: ${error.message}. ${NOTHING_IMPORTED}`, {
      code: error.kind === 'invalid' ? 'INVALID_EXPORT' : error.code,
      hint: error.hint ?? undefined,
    });
  }
}

/** Checks every file whole, then gives `work` a ledger for each export in them. One file may hold several. */
export async function withStaged<Result>(
  files: ExportFile[],
  ownCommits: string[],
  work: (ledgers: Database[]) => Promise<Result>,
): Promise<Result> {
  const stages: Stage[] = [];
  try {
    for (const file of files) await readInto(stages, file, ownCommits);
    return await work(stages.map(({ ledger }) => ledger));
  } finally {
    for (const { ledger } of stages) ledger.close();
  }
}
