import { memoized, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { readBlobs } from '#platform/git-diff';
import { childOf, folderOf } from '#platform/repo-path';
import { fromStored, type Database } from '#platform/sqlite';
import type { Fact, GonePath } from '../../fact';
import type { IndexedFact } from '../../sources/build-facts';
import type { Repository } from '../../workspace/repository';
import { isLargeRefresh, type Deadline } from '../deadline';
import { readMeta, writeMeta, type Survey } from '../meta';
import { lastName } from '../paths';
import { link, resolveFiles } from '../store';
import { syncBaselines } from './baselines';
import { gonePathsOf } from './gone-paths';
import { formerNames, ignoredAmong, latestMove, syncMoves, UNCOMMITTED } from './moves';

interface Suspect {
  row: number;
  stored: string;
  fact: Fact;
  mentions: IndexedFact['mentions'];
  gone: GonePath[];
}

const SUSPECTS = `SELECT row, fact AS stored, mentions FROM facts WHERE section != 'history' AND row IN (
  SELECT fact FROM links WHERE kind = 'name' AND value IN (SELECT name FROM moves)
  UNION SELECT fact FROM links WHERE kind = 'gone')`;

/** Rules move between these, and the file that they leave stays behind as a link or an import. */
const MAIN_FILES = ['AGENTS.md', 'CLAUDE.md'];

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether the earlier text has a line that names the path, in much the same words as the fact. */
function saidSoBefore(earlier: string, { content, context }: Fact, { written }: GonePath): boolean {
  const [now, own] = [new Set(wordsIn(`${context} ${content}`)), new Set(wordsIn(written))];
  return earlier
    .split('\n')
    .filter((line) => line.includes(lastName(written)))
    .map((line) => wordsIn(line).filter((word) => !own.has(word)))
    .some((words) => words.filter((word) => now.has(word)).length * 2 >= words.length);
}

/** The facts that name a path which has gone, or did so before. */
async function findSuspects(catalog: Database, root: string): Promise<Suspect[]> {
  const suspects = catalog.all<{ row: number; stored: string; mentions: string }>(SUSPECTS).map((found) => {
    const [fact, mentions] = [fromStored<Fact>(found.stored), fromStored<Suspect['mentions']>(found.mentions)];
    return { ...found, fact, mentions, gone: gonePathsOf(catalog, root, fact, mentions) };
  });
  const namesOf = memoized((source) => [
    source,
    ...formerNames(catalog, source),
    ...MAIN_FILES.map((name) => childOf(folderOf(source), name)),
  ]);
  /** The source as it was just before the commit that took a path away. None unless prose names the path. */
  const sourcesBefore = ({ source }: Fact, { path, role }: GonePath): string[] => {
    const commit = role === 'subject' ? undefined : latestMove(catalog, path)?.commit_id;
    return commit === undefined || commit === UNCOMMITTED ? [] : namesOf(source).map((name) => `${commit}^:${name}`);
  };
  const revisions = suspects.flatMap(({ fact, gone }) => gone.flatMap((each) => sourcesBefore(fact, each)));
  const [ignored, earlier] = await Promise.all([
    ignoredAmong(root, unique(suspects.flatMap(({ gone }) => gone.map(({ path }) => path)))),
    readBlobs(root, revisions),
  ]);
  // Whoever wrote of a path after it had gone may have known that it had, in any language.
  const isDrift = (fact: Fact, gone: GonePath): boolean => {
    const texts = sourcesBefore(fact, gone).map((revision) => earlier.get(revision)?.toString() ?? '');
    return !ignored.has(gone.path) && (texts.length === 0 || texts.some((text) => saidSoBefore(text, fact, gone)));
  };
  return suspects
    .map((suspect) => ({ ...suspect, gone: suspect.gone.filter((gone) => isDrift(suspect.fact, gone)) }))
    .filter(({ fact, gone }) => gone.length > 0 || fact.gone);
}

/** A file that has gone keeps its place among the fact's files, under its new path if it has one. */
function filesOf(catalog: Database, { fact, mentions, gone }: Suspect): string[] {
  const resolve = (written: string, isSubject: boolean): string[] => {
    const fate = gone.find((each) => each.written === written);
    if (fate) return [fate.newPath ?? fate.path];
    return resolveFiles(catalog, fact, { subjects: isSubject ? [written] : [], others: isSubject ? [] : [written] });
  };
  return unique([
    ...mentions.subjects.flatMap((written) => resolve(written, true)),
    ...mentions.others.flatMap((written) => resolve(written, false)),
  ]);
}

async function markGonePaths(catalog: Database, root: string): Promise<void> {
  const suspects = await findSuspects(catalog, root);
  const needsRetelling = ({ fact, gone }: Suspect): boolean =>
    (fact.retold !== undefined || gone.some(({ newPath }) => newPath)) &&
    JSON.stringify(gone) !== JSON.stringify(fact.gone);
  const retelling = suspects.some(needsRetelling) ? await import('./retell') : null;
  catalog.write(() => {
    for (const suspect of suspects) {
      const { row, stored, gone } = suspect;
      const fact: Fact = {
        ...suspect.fact,
        ...(needsRetelling(suspect) ? retelling?.retell(suspect.fact, gone) : {}),
        files: filesOf(catalog, suspect),
        gone: gone.length > 0 ? gone : undefined,
      };
      // Another process may have given the row to another fact meanwhile.
      const update = 'UPDATE facts SET fact = ? WHERE row = ? AND fact = ?';
      if (catalog.run(update, JSON.stringify(fact), row, stored).changes === 0) continue;
      catalog.run("DELETE FROM links WHERE fact = ? AND kind IN ('file', 'gone')", row);
      link(catalog, row, 'file', fact.files);
      link(catalog, row, 'gone', fact.gone ? [''] : []);
      link(catalog, row, 'contract', fact.section === 'contracts' ? fact.patterns.map(({ base }) => base) : []);
    }
  });
}

/**
 * Asks git what became of the files that facts name, and keeps the answers in the catalog. It runs when HEAD or the
 * listing has changed, so that a pack never has to ask.
 */
export async function trackFiles(
  catalog: Database,
  { root, git }: Repository,
  head: string | null,
  { digest, neverRead }: Survey,
  deadline: Deadline,
): Promise<void> {
  try {
    if (git) await syncMoves(catalog, root, head, neverRead, deadline);
    await markGonePaths(catalog, root);
    const moved = catalog.number('SELECT count(*) FROM moves');
    const inputs = [head, digest, catalog.number('SELECT count(*) FROM paths'), moved].join(' ');
    const known = readMeta(catalog, 'baselines');
    const headTime = known?.inputs === inputs ? known.headTime : await syncBaselines(catalog, root, head, deadline);
    catalog.write(() => {
      writeMeta(catalog, 'baselines', { inputs, headTime });
      writeMeta(catalog, 'tracked', { head, failed: false });
    });
  } catch (error) {
    if (!(error instanceof CtxkitError) || isLargeRefresh(error)) throw error;
    // Packs go on without it, and `drift` says so.
    writeMeta(catalog, 'tracked', { head, failed: true });
  }
}
