import { foreignFolderOf } from '#memory/sources/foreign';
import { groupBy } from '#platform/collections';
import { readInside } from '#platform/files';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import { decodeText } from '#platform/text';
import { LIMITS } from '#shared/limits';

const ASIDE =
  /(^|\/)(_*(tests?|mocks?|examples?)_*|testing|test[_-]?(support|utils?|helpers?)|e2e|specs?|(\w+[_-])?(sample|example|demo)s|samples?|demo|cookbooks?|poc|playgrounds?|archived?|external|bench(es|marks?)?|fuzz|docs?|\.[^/]+)\//;
const TEST_FILE = /[._-](test|spec|stories|bench)\.\w+$|(^|\/)(test_[^/]*\.py|conftest\.py|tests?\.(rs|py))$/;

/** Tests, examples and documentation use the code, but are not what a task is usually about. */
export function isAside(path: string): boolean {
  return ASIDE.test(path) || TEST_FILE.test(path);
}

/** The project's own files, and a list of what went wrong in reading them. */
export class Tree {
  readonly files: string[];
  readonly notes = new Set<string>();
  private readonly root: string;
  private readonly known: Set<string>;
  private readonly byFolder: Map<string, string[]>;

  constructor(root: string, files: string[]) {
    this.root = root;
    this.files = files.filter((path) => foreignFolderOf(path) === null);
    this.known = new Set(this.files);
    this.byFolder = groupBy(this.files, folderOf);
  }

  has(path: string | null | undefined): path is string {
    return typeof path === 'string' && this.known.has(path);
  }

  first(paths: (string | null)[]): string | undefined {
    return paths.find((path) => this.has(path));
  }

  filesIn(folder: string): string[] {
    return this.byFolder.get(folder) ?? [];
  }

  named(pattern: RegExp): string[] {
    return this.files.filter((path) => pattern.test(nameOf(path)));
  }

  /** Empty for a file that is missing, ignored, too large or not text. */
  read(path: string): string {
    const text = this.load(path);
    return typeof text === 'string' ? text : '';
  }

  readIn(folder: string, name: string): string {
    return this.read(childOf(folder, name));
  }

  /** For a file that is worth a note when it cannot be understood. */
  parse<Parsed>(path: string, format: string, parser: (text: string) => Parsed): Parsed | undefined {
    if (!this.has(path)) return undefined;
    const text = this.load(path);
    try {
      if (typeof text === 'string') return parser(text);
      this.notes.add(`${path} ${text.message}.`);
    } catch {
      this.notes.add(`${path} is not valid ${format}, so what it declares was left out.`);
    }
    return undefined;
  }

  private load(path: string): string | { message: string } {
    if (!this.known.has(path)) return '';
    const decoded = decodeText(readInside(this.root, path, LIMITS.sourceBytes));
    return 'code' in decoded ? decoded : decoded.text;
  }
}
