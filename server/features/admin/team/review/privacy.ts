import { homedir } from 'node:os';
import type { RuleRecord } from '#features/observe/rules/record';
import { resolveSource } from '#features/review/changes/proposals/open';
import { ignoredAmong } from '#memory/catalog/drift/moves';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import { USER } from '#memory/ledger/history';
import type { Proposal } from '#memory/ledger/proposals';
import { promptTexts } from '#memory/ledger/reports/timeline';
import { ownWordings, wordingsFrom } from '#memory/ledger/team/own';
import { isPrivatePath } from '#memory/private-files';
import { sourceAt } from '#memory/sources/formats';
import { listCheckouts } from '#memory/workspace/checkouts';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside } from '#platform/files';
import { joinInside } from '#platform/repo-path';
import { DAY_MS } from '#platform/time';
import { textsIn } from '#platform/yaml/data';
import { isOnDisk, trackedFiles } from '../tracked';

/** So many words in a row are a quotation. */
const QUOTED_WORDS = 6;
const FEWEST_WORDS = 2;
const SOMEONES_FOLDER = /(^|[^\w.~-])(\/(home|Users)\/|[A-Za-z]:[\\/]Users[\\/])[^\s/\\]/;

type Origin = Pick<Proposal, 'author' | 'session_id' | 'created_at'>;

export interface Privacy {
  /** Whether a proposal for this file may come or go. */
  isTeamFile: (path: string) => boolean;
  /** Whether the team has this file, of whatever kind. */
  isTracked: (path: string) => boolean;
  /** Why these new words must stay on this machine, if they must. */
  objection: (written: unknown, before?: unknown, origin?: Origin) => string | null;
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

/** An agent that named no session may have been in any of that day's. */
function promptsBehind({ ledger }: RuleRecord, { author, session_id, created_at }: Origin): string[] {
  if (session_id === null && author === USER) return [];
  return promptTexts(ledger, session_id, new Date(Date.parse(created_at) - DAY_MS).toISOString());
}

/** By the test that a proposal made here must pass. A plan or a tracker is a source, and is never written. */
function takesProposals(memory: Memory, path: string): boolean {
  try {
    return resolveSource(memory, path) === path;
  } catch (error) {
    if (error instanceof CtxkitError) return false;
    throw error;
  }
}

/** The source of each phrase that only this machine has. Another worktree's are known from what its agents were given. */
function privatePhrases({ ledger, memory }: RuleRecord, isTracked: Privacy['isTracked']): Map<string, string> {
  const [{ catalog, repository }, given] = [memory, unique(ownWordings(ledger).map(({ source }) => source))];
  const [here, checkouts] = [sourcePaths(catalog), listCheckouts(repository)];
  const elsewhere = checkouts.filter(({ root }) => root !== repository.root);
  const facts = [
    ...factsWith(
      catalog,
      'source',
      here.filter((path) => !isTracked(path)),
    ),
    ...wordingsFrom(
      ledger,
      given.filter((path) => !isTracked(path) && isOnDisk(elsewhere, path)),
    ),
  ];
  return new Map(facts.flatMap(({ content, source }) => quotesOf(content).map((quote) => [quote, source])));
}

/** `paths` are all that `isTeamFile` will be asked about. */
export async function privacyIn(record: RuleRecord, paths: string[]): Promise<Privacy> {
  const { memory } = record;
  const { repository } = memory;
  const [checkouts, tracked] = [listCheckouts(repository), await trackedFiles(repository)];
  const isTracked = (path: string): boolean => tracked.has(path) && !isPrivatePath(memory.survey, path);
  const isPlain = (path: string): boolean =>
    joinInside('', path) === path &&
    resolveInside(repository.root, path) === path &&
    !isPrivatePath(memory.survey, path);
  const unmade = unique(paths).filter(
    (path) =>
      sourceAt(path) &&
      !tracked.has(path) &&
      isPlain(path) &&
      !/\.(local|override)\./.test(path) &&
      !isOnDisk(checkouts, path),
  );
  const ignored = await ignoredAmong(repository.root, unmade);
  const fresh = new Set(unmade.filter((path) => !ignored.has(path)));
  const quotes = privatePhrases(record, isTracked);
  const folders = [homedir(), ...checkouts.map(({ root }) => root)].filter((folder) => folder.length > 1);
  const folderIn = (data: unknown): boolean =>
    textsIn(data).some((text) => SOMEONES_FOLDER.test(text) || folders.some((folder) => text.includes(`${folder}/`)));
  return {
    isTeamFile: (path) => (fresh.has(path) || (tracked.has(path) && isPlain(path))) && takesProposals(memory, path),
    isTracked,
    objection: (written, before, origin) => {
      if (folderIn(written) && !folderIn(before)) return 'It names a folder of this machine.';
      const known = new Set(phrasesIn(before));
      const added = new Set(phrasesIn(written).filter((phrase) => !known.has(phrase)));
      const quoted = [...added].find((phrase) => quotes.has(phrase));
      if (quoted !== undefined) return `It has words from ${quotes.get(quoted)}, which is not shared.`;
      const prompts = origin ? promptsBehind(record, origin) : [];
      return prompts.some((prompt) => quotesOf(prompt).some((quote) => added.has(quote)))
        ? 'It quotes a prompt.'
        : null;
    },
  };
}
