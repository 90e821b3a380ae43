import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#platform/collections';
import { askGit } from '#platform/git';
import { readBlobs } from '#platform/git-diff';
import type { Database } from '#platform/sqlite';
import type { Fact } from '../fact';
import { keysOf, sourceOfKey } from '../fact-keys';
import { closestRewording, successorOf } from '../identity';
import { sourceAt } from '../sources/formats';
import { readSource } from '../sources/read-source';
import { requireTime, type Deadline } from './deadline';
import { factWithKey, sourcesWith } from './queries';

const MOST_VERSIONS = 30;

/** A fact in one version of its file, and the keys of that version. */
interface Standing {
  fact: Fact;
  beside: Set<string>;
}

/** Takes a fact from the version that last had its key through each later one, as small edits add up to a new text. */
function followed(key: string, newestFirst: Fact[][]): Standing | null {
  const next = (last: Standing | null, facts: Fact[]): Standing | null => {
    const same = facts.find((each) => keysOf(each).includes(key) || each.key === last?.fact.key);
    const fact =
      same ??
      (last &&
        closestRewording(
          last.fact,
          facts.filter((each) => !last.beside.has(each.key)),
        ));
    return fact ? { fact, beside: new Set(facts.map((each) => each.key)) } : last;
  };
  return newestFirst.reduceRight(next, null);
}

/** For keys that no fact has, the key of the fact that each has become. Git's history of their files tells. */
export async function currentKeys(
  catalog: Database,
  root: string,
  keys: string[],
  deadline: Deadline,
): Promise<[former: string, current: string, hasSameCheck: boolean][]> {
  const found: [string, string, boolean][] = [];
  for (const [path, wanted] of groupBy(keys, sourceOfKey)) {
    const source = sourcesWith(catalog, 'path', [path])[0] ?? sourceAt(path);
    if (!source) continue;
    const log = await askGit(root, ['log', `-${MOST_VERSIONS}`, '--format=%H', '--', `:(literal)${path}`]);
    const commits = log?.split('\n').filter(Boolean) ?? [];
    const blobs = await readBlobs(
      root,
      commits.map((commit) => `${commit}:${path}`),
    );
    const versions: Fact[][] = [];
    const unseen = new Set(wanted);
    for (const bytes of blobs.values()) {
      if (unseen.size === 0) break;
      requireTime(deadline);
      const facts = readSource(source, bytes).facts.map(({ fact }) => fact);
      for (const key of facts.flatMap(keysOf)) unseen.delete(key);
      versions.push(facts);
    }
    for (const key of wanted) {
      const last = followed(key, versions);
      const now =
        last &&
        (factWithKey(catalog, last.fact.key) ?? successorOf(catalog, last.fact, (fact) => last.beside.has(fact.key)));
      const first = versions.flat().find((fact) => keysOf(fact).includes(key));
      if (now) found.push([key, now.key, isDeepStrictEqual(first?.check?.definition, now.check?.definition)]);
    }
  }
  return found;
}
