import { isRecord } from '#platform/collections';
import { messageOf } from '#platform/errors';
import { untouched, type EditableFile } from '#platform/file-edits';
import { addAt, removeAt, setAt, withoutComments, type JsonPath } from '#platform/json-text';
import { redact } from '#platform/secrets';
import { lineAt, oneLine } from '#platform/text';

const EMPTY = '{}\n';

export function invalidSettings(name: string, problem: string): Error {
  return untouched(name, problem, 'INVALID_SETTINGS', 'Mend the file, then run the command again.');
}

/** A host's JSON settings, edited in memory. */
export class JsonSettings {
  readonly name: string;
  private readonly file: EditableFile;
  private readonly allowsComments: boolean;
  private readonly original: string;
  private current: string;
  private value: unknown;

  constructor(file: EditableFile, allowsComments: boolean) {
    this.name = file.name;
    this.file = file;
    this.allowsComments = allowsComments;
    this.original = file.text?.trim() ? file.text : EMPTY;
    this.current = this.original;
    this.value = this.parse();
    this.objectAt([]);
  }

  private parse(): unknown {
    const text = this.allowsComments ? withoutComments(this.current) : this.current;
    try {
      return JSON.parse(text);
    } catch (error) {
      const position = /position (\d+)/.exec(messageOf(error))?.[1];
      const where = position === undefined ? '' : ` at line ${lineAt(text, Number(position))}`;
      // Some of the parser's messages go on to quote the file, which may hold keys.
      const cause = oneLine(messageOf(error)).replace(/( in JSON)? at position.*|, (\.\.\.)?".*/, '');
      throw invalidSettings(this.name, `is not valid JSON${where} (${redact(cause)})`);
    }
  }

  at(path: JsonPath): unknown {
    return path.reduce<unknown>((value, step) => {
      if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
      return isRecord(value) && Object.hasOwn(value, step) ? value[step] : undefined;
    }, this.value);
  }

  /** Empty when it is absent. Anything else in its place is refused. */
  objectAt(path: JsonPath): Record<string, unknown> {
    const value = this.at(path);
    if (value === undefined || isRecord(value)) return value ?? {};
    throw invalidSettings(this.name, `should hold an object${path.length > 0 ? ` at "${path.join('.')}"` : ''}`);
  }

  listAt(path: JsonPath): unknown[] {
    const value = this.at(path);
    if (value === undefined || Array.isArray(value)) return value ?? [];
    throw invalidSettings(this.name, `should hold a list at "${path.join('.')}"`);
  }

  add(path: JsonPath, value: unknown): void {
    this.current = addAt(this.current, path, value);
    this.value = this.parse();
  }

  set(path: JsonPath, value: string): void {
    this.current = setAt(this.current, path, value);
    this.value = this.parse();
  }

  remove(path: JsonPath): void {
    this.current = removeAt(this.current, path);
    this.value = this.parse();
  }

  /** What the file should hold. Null when it held nothing but what was removed. */
  get text(): string | null {
    if (this.current === this.original) return this.file.text;
    return this.current.trim() === '{}' && !this.file.isLink ? null : this.current;
  }
}
