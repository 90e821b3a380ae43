const FOREIGN =
  /(^|\/)(_?vendor(ed)?|(third|3rd)[_-]?party|test[_-]?data|_*fixtures?_*|corpus([_-][\w-]+)?|tests?\/resources|__snapshots__|site-packages|\.yarn|\.pc)\//i;

/** The folder of vendored code or test data that a path lies in. Null for the project's own files. */
export function foreignFolderOf(path: string): string | null {
  const match = FOREIGN.exec(path);
  return match && path.slice(0, match.index + match[0].length);
}
