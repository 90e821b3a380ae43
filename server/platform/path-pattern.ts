import { isWithin, lineageOf } from './repo-path';

/** A compiled glob. It is stored as data, so that matching needs no glob library at start-up. */
export interface PathPattern {
  /** The literal path that every match is at or below. */
  base: string;
  /** Null when the glob is only that path. */
  regex: string | null;
  /** What it leaves out. */
  unless?: PathPattern[];
}

const compiled = new Map<string, RegExp>();

function regexFor(source: string): RegExp {
  const regex = compiled.get(source) ?? new RegExp(source);
  compiled.set(source, regex);
  return regex;
}

/** A pattern that matches a folder covers everything in it. */
export function matchesAny(patterns: readonly PathPattern[], path: string): boolean {
  return patterns.some(({ base, regex, unless }) => {
    if (!isWithin(path, base) || (unless && matchesAny(unless, path))) return false;
    return regex === null || lineageOf(path).some((part) => regexFor(regex).test(part));
  });
}

/** The same without regard to case. */
export function matchesAnyCase(patterns: readonly PathPattern[], path: string): boolean {
  return patterns.some(({ base, regex, unless }) => {
    if (!isWithin(path.toLowerCase(), base.toLowerCase()) || (unless && matchesAnyCase(unless, path))) return false;
    return regex === null || lineageOf(path).some((part) => new RegExp(regex, 'i').test(part));
  });
}

/** The folders that a glob names before its first wildcard, such as `src/lib/`. Null for a plain path, or with none. */
export function folderOfGlob(glob: string): string | null {
  return /^[^*?{]+\/(?=.*[*?{])/.exec(glob)?.[0] ?? null;
}
