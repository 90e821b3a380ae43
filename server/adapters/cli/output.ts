import { systemCode, toCtxkitError, type ErrorKind } from '#platform/errors';
import { redact } from '#platform/secrets';
import { oneLine, safeJson, stripControls } from '#platform/text';

/** What a command has to say. The adapter prints one form or the other. */
export interface Outcome {
  json: unknown;
  text: string;
  /** For stderr. */
  warnings?: string[];
  /** For stderr, after the text, when stdout is meant for an agent. JSON leaves it out. */
  note?: string;
  /** It ran, and a check found something. */
  failed?: boolean;
  /** The text is already in the form asked for and safe for a terminal, and scripts rely on its bytes. */
  isVerbatim?: boolean;
}

const REFUSALS = new Set<ErrorKind>(['invalid', 'not_found', 'too_large', 'forbidden', 'unauthorized']);
/** `ctxkit run` stands in for its command, so it fails to start one as a shell does. */
const SHELL_EXIT_CODES = new Map([
  ['COMMAND_NOT_RUNNABLE', 126],
  ['COMMAND_NOT_FOUND', 127],
]);

/** Node makes each stream when it is first named, which takes milliseconds. */
function write(name: 'stdout' | 'stderr', text: string): void {
  if (text === '') return;
  const stream = process[name];
  // A reader such as `head` may leave early.
  stream.once('error', (error) => {
    if (systemCode(error) !== 'EPIPE') process.exitCode = 1;
  });
  stream.write(text.endsWith('\n') ? text : `${text}\n`);
}

function writeJson(value: unknown): void {
  write('stdout', safeJson(value, 2));
}

export function printWarnings(warnings: string[]): void {
  write('stderr', stripControls(warnings.map((warning) => `warning: ${warning}`).join('\n')));
}

/** Repository text reaches a terminal only through here, without its escape codes. */
export function printOutcome(
  { json, text, warnings = [], note = '', failed, isVerbatim }: Outcome,
  asJson: boolean,
): void {
  printWarnings(warnings);
  if (isVerbatim) write('stdout', text);
  else if (asJson) writeJson(json);
  else write('stdout', stripControls(text));
  if (!asJson) write('stderr', stripControls(note));
  if (failed) process.exitCode = 1;
}

export function printError(thrown: unknown, asJson: boolean): void {
  const error = toCtxkitError(thrown);
  const cause = error.kind === 'internal' && error.cause instanceof Error ? error.cause.stack : null;
  if (asJson) writeJson(error);
  else
    write(
      'stderr',
      [`error: ${error.message}`, error.hint ?? redact(stripControls(cause ?? ''))].filter(Boolean).join('\n'),
    );
  process.exitCode = SHELL_EXIT_CODES.get(error.code) ?? (REFUSALS.has(error.kind) ? 2 : 1);
}

/** Columns padded to line up. The last may run long. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function percent(share: number | null): string {
  return share === null ? '-' : `${Math.round(share * 100)}%`;
}
