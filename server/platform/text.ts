/** Why a file cannot be used, and where. Returned rather than thrown: the other files still can be. */
export interface Refusal {
  code: string;
  line: number;
  message: string;
}

/** Text is UTF-8, unless it starts with the byte order mark of UTF-16. The decoder drops the mark, and throws on bad bytes. */
export function decoderFor([first, second]: Uint8Array): InstanceType<typeof TextDecoder> {
  const marked = first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : null;
  return new TextDecoder(marked ?? 'utf-8', { fatal: true });
}

/** A file's text with its own line ends, and the way to turn an edit of it back into the same kind of bytes. */
export interface EditableText {
  text: string;
  encode: (text: string) => Buffer;
}

/** A refusal to read the file is passed on, so that a caller has one kind of failure to handle. */
export function decodeForEditing(bytes: Uint8Array | Refusal): EditableText | Refusal {
  if ('code' in bytes) return bytes;
  const decoder = decoderFor(bytes);
  const { encoding } = decoder;
  const refuse = (text: string, offset: number, problem: string): Refusal => ({
    code: 'INVALID_ENCODING',
    line: lineAt(withNewlines(text.slice(0, offset)), offset),
    message: `has ${problem}; save the file as UTF-8`,
  });
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    const shown = new TextDecoder(encoding).decode(bytes);
    return refuse(shown, shown.indexOf('\uFFFD'), `bytes that are not valid ${encoding.toUpperCase()}`);
  }
  if (text.includes('\0')) return refuse(text, text.indexOf('\0'), 'NUL bytes');
  const units = encoding === 'utf-8' ? 'utf8' : 'utf16le';
  const mark = Buffer.byteLength(text, units) < bytes.length ? '\uFEFF' : '';
  const encode = (edited: string): Buffer => {
    const encoded = Buffer.from(`${mark}${edited}`, units);
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  return { text, encode };
}

/** With `\n` line ends. */
export function decodeText(bytes: Uint8Array | Refusal): { text: string } | Refusal {
  const decoded = decodeForEditing(bytes);
  return 'code' in decoded ? decoded : { text: withNewlines(decoded.text) };
}

/** For text that something else has decoded, such as git's output or a request's body. */
export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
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

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON with the characters that could drive a terminal or break a line escaped, so that printing it loses nothing. */
export function safeJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replaceAll(/[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g, unicodeEscape);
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
