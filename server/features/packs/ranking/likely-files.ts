import { searchText } from '#memory/catalog/full-text';
import { churnOf, commitsInRows, pathsInRows } from '#memory/catalog/queries';
import { compareText } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import { termsFor, type Query } from './query';

/** A file that the work will probably touch. Each signal runs from 0 to 1. */
export interface LikelyFile {
  path: string;
  isNamed: boolean;
  pathMatch: number;
  commitMatch: number;
  /** How well the best fact that names it matches the request. */
  factMatch: number;
  /** How many similar commits touched it. */
  commits: number;
  churn: number;
  /** All of these together, as a share of the likeliest file's. */
  likelihood: number;
}

/** The files of a fact that has the request's words, and its score for them. */
export interface TextMatch {
  files: string[];
  score: number;
}

const PATHS_MATCHED = 100;
const SIMILAR_COMMITS = 100;
/** A similar commit counts half as much once this many have followed it. */
const HALVING_AGE = 300;
/** A fact's words say less about a file than its path or its commits do. */
const FACT_MATCH_WEIGHT = 0.4;
const FILES_KEPT = 300;
/** Once the request names files, guesses matter less. */
const GUESS_BESIDE_NAMED = 0.4;

type Signal = 'pathMatch' | 'commitMatch' | 'factMatch' | 'churn' | 'likelihood';

function scale(files: LikelyFile[], signal: Signal, top = 1): void {
  const most = files.reduce((best, file) => Math.max(best, file[signal]), 0);
  for (const file of files) file[signal] = most > 0 ? (top * file[signal]) / most : 0;
}

/** Files that the request names, whose paths or facts match its words, or that similar commits touched. */
export function findLikelyFiles(catalog: Database, query: Query, matches: TextMatch[] = []): LikelyFile[] {
  const byPath = new Map<string, LikelyFile>();
  const fileAt = (path: string): LikelyFile => {
    const file = byPath.get(path) ?? {
      path,
      isNamed: false,
      pathMatch: 0,
      commitMatch: 0,
      factMatch: 0,
      commits: 0,
      churn: 0,
      likelihood: 0,
    };
    byPath.set(path, file);
    return file;
  };
  const topical = query.words.filter(({ isTopical }) => isTopical);

  const pathHits = searchText(catalog, 'paths', termsFor(topical, 'paths'), PATHS_MATCHED);
  const paths = pathsInRows(
    catalog,
    pathHits.map(({ row }) => row),
  );
  for (const { row, score } of pathHits) fileAt(paths.get(row) ?? '').pathMatch = score;

  // "Fix" and "refactor" do tell commits apart, though never by themselves.
  const subject = topical.length > 0 ? query.words : [];
  const commitHits = searchText(catalog, 'commits', termsFor(subject, 'commits'), SIMILAR_COMMITS);
  const similarity = new Map(commitHits.map(({ row, score }) => [row, score]));
  for (const { row, age, files } of commitsInRows(catalog, [...similarity.keys()])) {
    for (const file of files.map(fileAt)) {
      file.commitMatch += (similarity.get(row) ?? 0) ** 2 / Math.sqrt(files.length) / (1 + age / HALVING_AGE);
      file.commits += 1;
    }
  }

  for (const { files, score } of matches) {
    for (const file of files.filter((path) => !path.endsWith('/')).map(fileAt))
      file.factMatch = Math.max(file.factMatch, score);
  }

  for (const path of query.files) fileAt(path).isNamed = true;
  const files = [...byPath.values()];
  const churn = churnOf(catalog, [...byPath.keys()]);
  for (const file of files) {
    file.churn = Math.log1p(churn.get(file.path)?.heat ?? 0);
    file.commitMatch = Math.sqrt(file.commitMatch);
  }
  const trust = query.files.length > 0 ? GUESS_BESIDE_NAMED : 1;
  scale(files, 'pathMatch', trust);
  scale(files, 'commitMatch', trust);
  scale(files, 'factMatch', trust);
  scale(files, 'churn');
  for (const file of files) {
    if (file.isNamed) file.pathMatch = 1.5;
    const match = file.pathMatch + file.commitMatch + FACT_MATCH_WEIGHT * file.factMatch;
    file.likelihood = match * (file.isNamed ? 2 : 1 + file.churn);
  }
  scale(files, 'likelihood');
  return files
    .sort((a, b) => b.likelihood - a.likelihood || compareText(a.path, b.path))
    .slice(0, FILES_KEPT + query.files.length);
}
