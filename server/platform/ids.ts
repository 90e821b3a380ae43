import { createHash, randomBytes } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** A short content address. The parts are separated, so that moving text between them changes it. */
export function shortHash(length: number, ...parts: string[]): string {
  return sha256(parts.join('\0')).slice(0, length);
}

/**
 * A content address that agents will read. It is still hexadecimal, but its first six digits, which a pack prints, are
 * all decimal: the tokenizer reads those as two tokens, and six mixed ones as 3.3 on average.
 */
export function printedHash(length: number, ...parts: string[]): string {
  const hash = sha256(parts.join('\0'));
  const printed = String(Number.parseInt(hash.slice(-12), 16) % 1e6).padStart(6, '0');
  return `${printed}${hash}`.slice(0, length);
}

/** Random rather than counted, so that ledgers and branches can be pooled without collisions. */
export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString('hex')}`;
}

/**
 * Eighteen decimal digits. The tokenizer always reads them as six tokens, so a pack's footer has a
 * known cost without the tokenizer being loaded.
 */
export function newReceiptId(): string {
  const digits = randomBytes(8).readBigUInt64BE() % 10n ** 18n;
  return `rcpt_${digits.toString().padStart(18, '0')}`;
}

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}
