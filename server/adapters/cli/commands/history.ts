import { resolve } from 'node:path';
import type { Command } from 'commander';
import { compareRevisions, showRevision } from '#features/review/changes/history/contents';
import { listHistory } from '#features/review/changes/history/timeline';
import { parseInput } from '#platform/input';
import { clip } from '#platform/text';
import { compareQuery, historyQuery, revisionQuery } from '#shared/history';
import { addCommand, type Call } from '../command';
import { table, type Outcome } from '../output';
import { shortTime } from '../proposal-output';

async function run({ args: [written = '.'], options, workspace }: Call): Promise<Outcome> {
  const path = resolve(written);
  if (options.show !== undefined) {
    const shown = await showRevision(workspace(), parseInput(revisionQuery, { path, revision: options.show }));
    return { json: shown, text: shown.content };
  }
  if (typeof options.diff === 'string') {
    const [first, second] = options.diff.split('..');
    const range = second === undefined ? { to: first } : { from: first, to: second || 'current' };
    const compared = await compareRevisions(workspace(), parseInput(compareQuery, { path, ...range }));
    return { json: compared, text: compared.diff || 'No difference.' };
  }
  const found = await listHistory(
    workspace(),
    parseInput(historyQuery, { ...options, path: options.all === true ? undefined : path }),
  );
  const rows = [...found.history, ...found.commits].map(
    ({ version, id, timestamp, author, ctx_path, reason, changes }) => [
      found.history.some((revision) => revision.id === id) ? version : 'commit',
      id,
      shortTime(timestamp),
      author,
      ctx_path,
      clip(reason ?? changes.map(({ summary }) => summary).join('; '), 80) || (version === 1 ? 'First revision' : '-'),
    ],
  );
  return {
    json: found,
    text: rows.length > 0 ? table([['REVISION', 'ID', 'TIME', 'AUTHOR', 'FILE', 'CHANGE'], ...rows]) : 'No revisions.',
  };
}

export function register(program: Command): void {
  const description = {
    usage: 'history [path]',
    summary: 'List, show or compare the revisions of a .ctx or a rule file',
    example: 'ctxkit history src/auth/.ctx --diff 2..current',
  };
  addCommand(program, description, run)
    .option('--all', 'list the revisions of every file')
    .option('--limit <count>', 'most revisions (default: 50)')
    .option('--show <revision>', 'print the file at a revision: a number, an id or a commit')
    .option('--diff <range>', 'what one revision changed, or FROM..TO');
}
