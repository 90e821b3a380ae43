import { termCounts, type TextTable } from '#memory/catalog/full-text';
import { pathsEndingIn } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { pathsIn } from '#memory/sources/mentions';
import { pathInRepository } from '#memory/workspace/repository';
import { compareText, unique } from '#platform/collections';
import { redact, REDACTED } from '#platform/secrets';
import { CHAT_WORDS, TASK_WORDS } from '#platform/stop-words';
import { splitWords, type Word } from '#platform/words';
import { LIMITS } from '#shared/limits';

export interface QueryWord extends Word {
  /** False for the words that any task or conversation has. */
  isTopical: boolean;
  counts: Record<TextTable, number>;
}

/** A request, in the catalog's terms. */
export interface Query {
  words: QueryWord[];
  /** The working folder. */
  cwd: string;
  /** Given by the caller or named in the request. */
  files: string[];
  /** It opens as a Conventional Commits title does, which no small talk would. */
  isChangeTitle?: boolean;
  /** The likeliest files, once they have been guessed. */
  likelyWork?: string[];
}

const CHANGE_TITLE = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^)\n]{1,60}\))?!?: /i;
const EDGE_CHARACTERS = 10_000;
const MOST_WORDS_COUNTED = 300;
const MOST_NAMESAKES = 3;

/** What is asked stands at the start or the end of a long paste. */
function readablePart(request: string): string {
  const isLong = request.length > 2 * EDGE_CHARACTERS;
  const text = isLong ? `${request.slice(0, EDGE_CHARACTERS)}\n${request.slice(-EDGE_CHARACTERS)}` : request;
  // Matched words are shown and stored, so a secret must not become one.
  return redact(text).replaceAll(REDACTED, ' ');
}

/** A stack trace may come from another machine, so a path is tried with fewer and fewer of its folders. */
function filesNamed({ catalog, repository }: Memory, written: string, cwd: string): string[] {
  const nearby = pathInRepository(repository, written, cwd);
  const exact = nearby
    ? pathsEndingIn(catalog, nearby, 50).find((path) => path.replace(/\/$/, '') === nearby)
    : undefined;
  if (exact !== undefined) return [exact];
  const names = written.split('/').filter((name) => name !== '');
  if (names.includes('node_modules') || names.includes('..')) return [];
  for (let skipped = 0; skipped < Math.max(1, names.length - 1); skipped++) {
    const found = pathsEndingIn(catalog, names.slice(skipped).join('/'), MOST_NAMESAKES + 1);
    if (found.length > 0) return found.length > MOST_NAMESAKES ? [] : found;
  }
  return [];
}

function wordsOf({ catalog }: Memory, text: string, keepsChat: boolean): QueryWord[] {
  const distinct = new Map<string, Word>();
  for (const word of splitWords(text)) {
    if (!distinct.has(word.term) && (keepsChat || !CHAT_WORDS.has(word.written))) distinct.set(word.term, word);
  }
  const all = [...distinct.values()];
  const half = MOST_WORDS_COUNTED / 2;
  const words = all.length > MOST_WORDS_COUNTED ? [...all.slice(0, half), ...all.slice(-half)] : all;
  const terms = words.map(({ term }) => term);
  const [facts, paths, commits] = (['facts', 'paths', 'commits'] as const).map((table) =>
    termCounts(catalog, table, terms),
  );
  return words.map((word) => ({
    ...word,
    isTopical: !TASK_WORDS.has(word.written),
    counts: {
      facts: facts?.get(word.term) ?? 0,
      paths: paths?.get(word.term) ?? 0,
      commits: commits?.get(word.term) ?? 0,
    },
  }));
}

export interface QueryInput {
  request: string;
  cwd: string;
  files: string[];
  /** A search means every word that it has. */
  literal?: boolean;
}

export function parseQuery(memory: Memory, { request, cwd, files, literal = false }: QueryInput): Query {
  const text = readablePart(request);
  const named = pathsIn(text).flatMap((written) => filesNamed(memory, written, cwd));
  const allFiles = unique([...files, ...named.map((path) => path.replace(/\/$/, ''))]);
  return {
    words: wordsOf(memory, text, literal),
    cwd,
    files: allFiles.sort(compareText),
    isChangeTitle: CHANGE_TITLE.test(text),
  };
}

/** The terms worth looking up in one table, with their counts. A long request keeps its rarest. */
export function termsFor(words: QueryWord[], table: TextTable): Map<string, number> {
  const present = words.filter(({ counts }) => counts[table] > 0);
  present.sort((a, b) => a.counts[table] - b.counts[table] || compareText(a.term, b.term));
  return new Map(present.slice(0, LIMITS.requestTerms).map(({ term, counts }) => [term, counts[table]]));
}
