// Loading `node:crypto` costs a hook a tenth of Node's own start, so it is loaded on first use. Few hooks need it.
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export function sha256(content: string | Uint8Array): string {
  return crypto().hash('sha256', content);
}

export function hmac(key: string, text: string): string {
  return crypto().createHmac('sha256', key).update(text).digest('hex');
}

/** A short content address. The parts are separated, so that moving text between them changes it. */
export function shortHash(length: number, ...parts: string[]): string {
  return sha256(parts.join('\0')).slice(0, length);
}

function hexOf(word: number): string {
  return (word >>> 0).toString(16).padStart(8, '0');
}

function stirred(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Sixteen hex digits that tell texts apart. It does not resist a forger, as the SHA-256 hashes do. */
export function quickHash(text: string): string {
  let low = 0x811c9dc5;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ low, 0x9e3779b1);
  }
  return `${hexOf(stirred(high))}${hexOf(stirred(low + high))}`;
}

/** Six decimal digits of a hash. The tokenizer reads those as two tokens, and six mixed ones as 3.3 on average. */
export function printedDigits(hash: string): string {
  return String(Number.parseInt(hash.slice(-12), 16) % 1e6).padStart(6, '0');
}

/** A content address that agents will read. It is still hexadecimal, but the six digits that a pack prints are decimal. */
export function printedHash(length: number, ...parts: string[]): string {
  const hash = sha256(parts.join('\0'));
  return `${printedDigits(hash)}${hash}`.slice(0, length);
}

/** An id is no secret. V8 seeds this generator anew, from the system, in every process. */
function randomDigits(base: number, length: number): string {
  return Math.floor(Math.random() * base ** length)
    .toString(base)
    .padStart(length, '0');
}

/** Random rather than counted, so that ledgers and branches can be pooled without collisions. */
export function newId(prefix: string): string {
  return `${prefix}_${randomDigits(16, 8)}${randomDigits(16, 8)}`;
}

/**
 * Eighteen decimal digits. The tokenizer always reads them as six tokens, so a pack's footer has a
 * known cost without the tokenizer being loaded.
 */
export function newReceiptId(): string {
  return `rcpt_${randomDigits(10, 9)}${randomDigits(10, 9)}`;
}

export function newToken(): string {
  return crypto().randomBytes(32).toString('base64url');
}
