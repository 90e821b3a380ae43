// A session in a host's database has no file of its own. `FILE.db#ID` stands wherever a transcript's path would.

const STORED = /^(.*\.(?:db|sqlite3?))(?:#([^#\\/]*))?$/s;

export function placeIn(file: string, id: string): string {
  return `${file}#${id}`;
}

export function isStored(path: string): boolean {
  return STORED.test(path);
}

/** The id is empty for a path that names a whole file. */
export function storedAt(path: string): { file: string; id: string } {
  const [, file = path, id = ''] = STORED.exec(path) ?? [];
  return { file, id };
}
