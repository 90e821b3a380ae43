import { git } from '#platform/git';
import { bareNameOf } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import { LIST, type Database } from '#platform/sqlite';
import { indexedText, termsOf } from '#platform/words';
import { LIMITS } from '#shared/limits';
import { requireSmall, type Deadline } from './deadline';
import { writeMeta } from './meta';

interface Commit {
  id: string;
  time: number;
  subject: string;
  isFirst: boolean;
  files: string[];
}

/** What an edit adds to a file's heat: work goes on where it just was, and keeps returning to the same few files. */
const HEAT = '2 * pow(0.5, age / 40.0) + pow(0.5, age / 400.0)';

async function readCommits(root: string, ids: string[]): Promise<Commit[]> {
  if (ids.length === 0) return [];
  const flags = [
    '--stdin',
    '--no-walk=unsorted',
    '--name-only',
    '--no-renames',
    '--no-ext-diff',
    '--no-textconv',
    '-z',
  ];
  const output = await git(root, ['log', ...flags, '--format=%x01%H %ct (%p) %s'], { input: `${ids.join('\n')}\n` });
  return output.split('\u0001').flatMap((record) => {
    const [header = '', ...paths] = record.split('\0');
    const [, id, time, parent, subject = ''] = /^([0-9a-f]{40,64}) (\d+) \(([^)]*)\) (.*)/s.exec(header) ?? [];
    const files = paths.map((path) => path.replace(/^\n/, '')).filter((path) => path !== '');
    // An import or a reformatting says nothing about which files belong to a subject.
    const telling = files.length > LIMITS.filesInCommit ? [] : files;
    return id ? [{ id, time: Number(time), subject, isFirst: parent === '', files: telling }] : [];
  });
}

/**
 * The names of its files count as its words, so that a request for one file finds those that change with it. A first
 * commit, which is also all that a shallow clone has, adds every file, related or not.
 */
function wordsOf({ subject, isFirst, files }: Commit): string {
  const names = isFirst ? [] : files.map(bareNameOf);
  return [indexedText(redact(subject.slice(0, 1000))), ...termsOf(names.join(' '))].join(' ');
}

function storeCommits(catalog: Database, order: string[], added: Commit[]): void {
  catalog.run(`DELETE FROM commits WHERE id NOT IN ${LIST}`, JSON.stringify(order));
  for (const commit of added) {
    const [{ id, time, files }, words] = [commit, wordsOf(commit)];
    const sql = 'INSERT OR IGNORE INTO commits VALUES (NULL, ?, 0, ?, ?, ?)';
    const { changes, rowid } = catalog.run(sql, id, time, words, JSON.stringify(files));
    if (changes > 0) catalog.run('INSERT INTO commits_text (rowid, words) VALUES (?, ?)', rowid, words);
  }
  catalog.run(
    'UPDATE commits SET age = listed.key FROM json_each(?) AS listed WHERE listed.value = commits.id',
    JSON.stringify(order),
  );
  catalog.exec(`
    DELETE FROM churn;
    INSERT INTO churn
      SELECT file.value, round(sum(${HEAT}), 6), max(time)
      FROM commits, json_each(commits.files) AS file GROUP BY file.value`);
}

/** Makes the stored commits the latest ones behind `head`, reading only those that are new. */
export async function syncHistory(
  catalog: Database,
  root: string,
  head: string | null,
  deadline: Deadline,
): Promise<void> {
  const listed = head ? await git(root, ['rev-list', '--no-merges', `--max-count=${LIMITS.historyCommits}`, head]) : '';
  const order = listed.split('\n').filter((id) => id !== '');
  const known = new Set(catalog.column<string>('SELECT id FROM commits'));
  const unread = order.filter((id) => !known.has(id));
  requireSmall(deadline, 'commits', () => unread.length);
  const added = await readCommits(root, unread);
  catalog.write(() => {
    storeCommits(catalog, order, added);
    writeMeta(catalog, 'head', { commit: head, time: catalog.number('SELECT max(time) FROM commits') });
  });
}
