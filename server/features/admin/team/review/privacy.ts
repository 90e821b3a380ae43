import { homedir } from 'node:os';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import { sourceAt } from '#memory/sources/formats';
import { listCheckouts } from '#memory/workspace/checkouts';
import { resolveInside } from '#platform/files';
import { askGit } from '#platform/git';
import { joinInside } from '#platform/repo-path';
import { textsIn } from '#platform/yaml/data';
import { isOnDisk, isPrivate, trackedFiles } from '../tracked';

/** So many words in a row are a quotation. */
const QUOTED_WORDS = 6;
const FEWEST_WORDS = 2;
const SOMEONES_FOLDER = /(^|[^\w.~-])(\/(home|Users)\/|[A-Za-z]:[\\/]Users[\\/])[^\s/\\]/;

export interface Privacy {
  /** Whether a proposal for this file may come or go. */
  isTeamFile: (path: string) => boolean;
  /** Why these new words must stay on this machine, if they must. */
  objection: (written: unknown, before?: unknown) => string | null;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [];
}

function runsOf(words: string[], length: number): string[] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(' '));
}

/** Every run of words that is long enough to quote it, or all of it where it is shorter. */
function quotesOf(text: string): string[] {
  const words = wordsOf(text);
  return words.length < FEWEST_WORDS ? [] : runsOf(words, Math.min(QUOTED_WORDS, words.length));
}

function phrasesIn(data: unknown): string[] {
  const lengths = Array.from({ length: QUOTED_WORDS - FEWEST_WORDS + 1 }, (_, index) => FEWEST_WORDS + index);
  return textsIn(data).flatMap((text) => lengths.flatMap((length) => runsOf(wordsOf(text), length)));
}

/** `paths` are all that `isTeamFile` will be asked about. */
export async function privacyIn(memory: Memory, paths: string[]): Promise<Privacy> {
  const { catalog, repository } = memory;
  const [checkouts, tracked] = [listCheckouts(repository), await trackedFiles(repository)];
  const sources = new Set(sourcePaths(catalog));
  const isPlain = (path: string): boolean =>
    joinInside('', path) === path && resolveInside(repository.root, path) === path && !isPrivate(memory, path);
  const unmade = paths.filter(
    (path) => isPlain(path) && sourceAt(path) && !/\.(local|override)\./.test(path) && !isOnDisk(checkouts, path),
  );
  const fresh = new Set<string>();
  for (const path of new Set(unmade.filter((each) => !tracked.has(each))))
    if ((await askGit(repository.root, ['check-ignore', '--quiet', '--', `./${path}`])) === null) fresh.add(path);

  const own = [...sources].filter((path) => !tracked.has(path) || isPrivate(memory, path));
  const quotes = new Map(
    factsWith(catalog, 'source', own).flatMap(({ content, source }) =>
      quotesOf(content).map((quote) => [quote, source]),
    ),
  );
  const folders = [homedir(), ...checkouts.map(({ root }) => root)].filter((folder) => folder.length > 1);
  const folderIn = (data: unknown): boolean =>
    textsIn(data).some((text) => SOMEONES_FOLDER.test(text) || folders.some((folder) => text.includes(`${folder}/`)));
  return {
    isTeamFile: (path) =>
      fresh.has(path) || (tracked.has(path) && isPlain(path) && (sources.has(path) || Boolean(sourceAt(path)))),
    objection: (written, before) => {
      if (folderIn(written) && !folderIn(before)) return 'It names a folder of this machine.';
      if (quotes.size === 0) return null;
      const known = new Set(phrasesIn(before));
      const quoted = phrasesIn(written).find((phrase) => quotes.has(phrase) && !known.has(phrase));
      return quoted === undefined ? null : `It has words from ${quotes.get(quoted)}, which is not shared.`;
    },
  };
}
