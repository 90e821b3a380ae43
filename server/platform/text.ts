export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface DecodedText {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  encoding: Encoding;
}

/** Why a file cannot be used, and where. Returned rather than thrown: the other files still can be. */
export interface Refusal {
  code: string;
  line: number;
  message: string;
}

export function detectEncoding(bytes: Uint8Array): Encoding {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (bytes.length >= 4 && second === 0 && bytes[3] === 0 && first !== 0) return 'utf-16le';
  if (bytes.length >= 4 && first === 0 && bytes[2] === 0 && second !== 0) return 'utf-16be';
  return 'utf-8';
}

function decodeStrictly(bytes: Uint8Array, encoding: Encoding): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

function firstInvalidLine(bytes: Uint8Array): number {
  let line = 1;
  for (let start = 0; start < bytes.length; line++) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline === -1 ? bytes.length : newline;
    if (decodeStrictly(bytes.subarray(start, end), 'utf-8') === null) break;
    start = end + 1;
  }
  return line;
}

export function decodeText(bytes: Uint8Array): DecodedText | Refusal {
  const encoding = detectEncoding(bytes);
  const decoded = decodeStrictly(bytes, encoding);
  if (decoded === null) {
    const line = encoding === 'utf-8' ? firstInvalidLine(bytes) : 1;
    const message = `has bytes that are not valid ${encoding.toUpperCase()}; save the file as UTF-8`;
    return { code: 'INVALID_ENCODING', line, message };
  }
  const text = withNewlines(decoded);
  const nul = text.indexOf('\0');
  if (nul === -1) return { text, encoding };
  return { code: 'INVALID_ENCODING', line: lineAt(text, nul), message: 'has NUL bytes; save the file as UTF-8 text' };
}

/** A file's text with its own line ends, and the way to turn an edit of it back into the same kind of bytes. */
export interface EditableText {
  text: string;
  encode: (text: string) => Buffer;
}

export function decodeForEditing(bytes: Uint8Array): EditableText | Refusal {
  const checked = decodeText(bytes);
  if ('code' in checked) return checked;
  const { encoding } = checked;
  const whole = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  const encode = (text: string): Buffer => {
    const encoded = Buffer.from(`${mark}${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  return { text: whole.slice(mark.length), encode };
}

export function withNewlines(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Removes escape sequences, control characters and direction overrides. Tabs and newlines stay. */
export function stripControls(text: string): string {
  // oxlint-disable-next-line no-control-regex -- these are the characters to remove
  return text.replaceAll(/\u001B\[[0-9;?]{0,32}[A-Za-z]|[\0-\b\v-\u001F\u007F-\u009F\u202A-\u202E\u2066-\u2069]/g, '');
}

/** JSON with the characters that could drive a terminal or break a line escaped, so that printing it loses nothing. */
export function safeJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replaceAll(
    /[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Cuts to `limit` characters, marking the cut and never splitting a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Groups the digits itself, since the first use of a locale costs about half a Node start-up. */
export function plural(count: number, noun: string): string {
  return `${String(count).replace(/^\d{4,}/, (digits) => digits.replaceAll(/\B(?=(\d{3})+$)/g, ','))} ${noun}${count === 1 ? '' : 's'}`;
}

/** One argument of a POSIX shell command, quoted only where it must be. */
export function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
