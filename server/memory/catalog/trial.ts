import { sha256 } from '#platform/ids';
import { folderOf } from '#platform/repo-path';
import { LIST } from '#platform/sqlite';
import type { Fact } from '../fact';
import { IMPORT_FORMAT, sourceAt } from '../sources/formats';
import { followLinks } from '../sources/links';
import { factsWith, rowsWith, sourcesWith } from './queries';
import type { Memory } from './refresh';
import { insertFact } from './store';

/** Memory as it is, or as it would be. */
export interface Version {
  digest: string;
  /** `work` must not wait for anything: the version exists only while it runs. */
  visit: (work: (memory: Memory) => void) => void;
}

export function asItIs(memory: Memory): Version {
  return { digest: memory.survey.digest, visit: (work) => work(memory) };
}

function revisionOf({ id, verifiedAt }: Fact): string {
  return `${id} ${verifiedAt}`;
}

/**
 * Memory with another text in some sources. Each visit swaps the facts that differ inside a transaction that is always
 * rolled back, which no other connection sees and which costs the same in any size of catalog. Keep visits short:
 * they hold the write lock.
 */
export async function withTexts(memory: Memory, files: { path: string; text: string }[]): Promise<Version> {
  const { readSource } = await import('../sources/read-source');
  const { catalog, survey, repository } = memory;
  const paths = files.map(({ path }) => path);
  const read = files.map(({ path, text }) => {
    const source = sourcesWith(catalog, 'path', [path])[0] ??
      sourceAt(path) ?? { path, format: IMPORT_FORMAT, folder: folderOf(path) };
    return { source, ...readSource(source, Buffer.from(text)) };
  });
  const facts = read.flatMap((each) => each.facts);
  const present = factsWith(catalog, 'source', paths);
  const [had, has] = [new Set(present.map(revisionOf)), new Set(facts.map(({ fact }) => revisionOf(fact)))];
  // Facts that stay keep their rows, and with them what is known of their drift.
  const leaving = present.filter((fact) => !has.has(revisionOf(fact))).map(({ id }) => id);
  const arriving = facts.filter(({ fact }) => !had.has(revisionOf(fact)));

  const edges = read.flatMap(({ source, traits }) => followLinks(repository.root, source, traits).edges);
  const changed = {
    ...survey,
    refs: [...survey.refs.filter(({ from }) => !paths.includes(from)), ...edges],
    facts: survey.facts + arriving.length - leaving.length,
    digest: sha256([survey.digest, ...files.flatMap(({ path, text }) => [path, text])].join('\0')),
  };
  const visit: Version['visit'] = (work) =>
    catalog.tryOut(() => {
      const rows = JSON.stringify(rowsWith(catalog, 'id', leaving));
      catalog.run(`DELETE FROM links WHERE fact IN ${LIST}`, rows);
      catalog.run(`DELETE FROM facts WHERE row IN ${LIST}`, rows);
      for (const fact of arriving) insertFact(catalog, fact);
      work({ ...memory, survey: changed });
    });
  return { digest: changed.digest, visit };
}
