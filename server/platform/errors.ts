import { redact } from './secrets';
import { stripControls } from './text';

/** How each adapter should treat an error: the exit code and HTTP status follow from it. */
export type ErrorKind =
  | 'invalid'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'unavailable'
  | 'internal';

const DEFAULT_CODES: Record<ErrorKind, string> = {
  invalid: 'BAD_REQUEST',
  unauthorized: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  not_found: 'NOT_FOUND',
  conflict: 'CONFLICT',
  too_large: 'TOO_LARGE',
  unavailable: 'UNAVAILABLE',
  internal: 'INTERNAL_ERROR',
};

interface ErrorDetails {
  code?: string;
  hint?: string;
  cause?: unknown;
}

/** A refusal often repeats its input, so it is made fit to show and to log here, for every adapter. */
export class CtxkitError extends Error {
  readonly kind: ErrorKind;
  readonly code: string;
  readonly hint: string | null;

  constructor(kind: ErrorKind, message: string, { code, hint, cause }: ErrorDetails = {}) {
    super(redact(stripControls(message)), { cause });
    this.name = 'CtxkitError';
    this.kind = kind;
    this.code = code ?? DEFAULT_CODES[kind];
    this.hint = hint === undefined ? null : redact(stripControls(hint));
  }

  toJSON(): { error: { code: string; message: string; hint: string | null } } {
    return { error: { code: this.code, message: this.message, hint: this.hint } };
  }
}

/** The `code` of a Node or SQLite error, or an empty string. */
export function systemCode(error: unknown): string {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : '';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MACHINE_FAULTS: [pattern: RegExp, code: string, message: string, hint: string][] = [
  // On a full disk, SQLite first fails at growing the index of its write-ahead log.
  [
    /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)/,
    'DISK_FULL',
    'The disk is full',
    'Free some space and try again.',
  ],
  [
    /^(EIO|EFBIG|SQLITE_IOERR)/,
    'DISK_ERROR',
    'The disk failed to read or write',
    'Check its free space and your quota.',
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'DAMAGED_STATE',
    "One of ctxkit's databases is damaged",
    'Try again: a damaged catalog is rebuilt, and a damaged ledger is set aside.',
  ],
  [/^SQLITE_(BUSY|LOCKED)/, 'BUSY', 'Another ctxkit process is still writing', 'Try again in a moment.'],
  [
    /^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/,
    'NOT_WRITABLE',
    'Access was denied',
    "Check the permissions of the repository and of its git folder. From an agent's sandbox, use ctxkit's MCP tools.",
  ],
];

/** Turns anything thrown into the one error type, naming the faults of the machine that a user can mend. */
export function toCtxkitError(error: unknown): CtxkitError {
  if (error instanceof CtxkitError) return error;
  if (systemCode(error) === 'ENAMETOOLONG')
    return new CtxkitError('invalid', 'A path is longer than the file system allows.', { cause: error });
  const fault = MACHINE_FAULTS.find(([pattern]) => pattern.test(systemCode(error)));
  if (!fault) return new CtxkitError('internal', messageOf(error), { cause: error });
  const [, code, message, hint] = fault;
  const detail = code === 'BUSY' ? '' : ` (${messageOf(error)})`;
  return new CtxkitError('unavailable', `${message}${detail}.`, { code, hint, cause: error });
}
