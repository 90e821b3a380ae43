import { validate } from '#features/browse/validate/validate';
import { ledgersSetAside } from '#memory/ledger/open';
import { countRows } from '#memory/ledger/tables';
import { describeProblem } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { homePath } from '#memory/workspace/home';
import { stateFolder } from '#memory/workspace/repository';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { isWritable, statOrNull } from '#platform/files';
import { git } from '#platform/git';
import { sqliteVersion } from '#platform/sqlite';
import { plural } from '#platform/text';
import { engines } from '../../../../../package.json';
import { failure, fine, warning, type Finding } from './finding';

const MOST_DETAILS = 10;
/** Checking a ledger reads all of it, which a page of the dashboard cannot wait for. */
const MOST_BYTES_IN_QUICK_CHECK = 8 * 2 ** 20;
const HOW_TO_RECOVER = '`ctxkit ledger export --from FILE | ctxkit ledger import -` brings back what can be read.';

export function checkNode(version = process.versions.node): Finding {
  const oldest = engines.node.replace('>=', '');
  const isSupported = version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
  return isSupported ? fine(version) : failure(`${version} is too old.`, `Install Node ${oldest} or later.`);
}

export function checkSqlite(): Finding {
  try {
    return fine(`SQLite ${sqliteVersion()}`);
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    return failure(error.message, error.hint);
  }
}

export async function checkGit({ repository }: Workspace): Promise<Finding> {
  if (!repository.git)
    return warning('This folder is not in a git repository.', 'Run `git init`, so that history helps to rank facts.');
  // The second command is the one that fails in a repository which git refuses to trust.
  const [version] = await Promise.all([git(repository.root, ['--version']), git(repository.root, ['rev-parse'])]);
  return fine(version.replace('git version ', '').trim());
}

export function checkState(workspace: Workspace, isQuick = false): Finding {
  const shared = stateFolder(workspace.repository, 'shared');
  const folders = unique([shared, stateFolder(workspace.repository, 'worktree'), homePath()]);
  const closed = folders.find((folder) => !isWritable(folder) || statOrNull(folder)?.isDirectory() === false);
  if (closed !== undefined)
    return failure(`${closed} cannot be written.`, 'Make it a folder that you own, or run outside the sandbox.');

  const { ledger } = workspace;
  const isChecked = !isQuick || (statOrNull(ledger.path)?.size ?? 0) <= MOST_BYTES_IN_QUICK_CHECK;
  const faults = isChecked ? ledger.faults(MOST_DETAILS) : [];
  if (faults.length > 0) {
    ledger.isDamaged = true;
    return failure(`The ledger is damaged, and is being set aside in ${shared}.`, HOW_TO_RECOVER, faults);
  }
  const setAside = ledgersSetAside(workspace.repository);
  if (setAside.length > 0)
    return warning('A damaged ledger was set aside.', `${HOW_TO_RECOVER} Then delete the file.`, setAside);
  const receipts = plural(countRows(ledger, 'receipts'), 'receipt');
  return fine(`${receipts} in ${ledger.path}`, isChecked ? [] : ['`ctxkit doctor` also checks it for damage.']);
}

export async function checkSources(workspace: Workspace): Promise<Finding> {
  const { facts, sources, errors, warnings } = await validate(workspace, { check_files: false });
  const found = `${plural(facts, 'fact')} in ${plural(sources, 'source')}`;
  const details = [...errors, ...warnings].slice(0, MOST_DETAILS).map(describeProblem);
  const hint = 'Mend the lines named here. `ctxkit validate` lists them all.';
  if (errors.length > 0) return failure(`${found}, with ${plural(errors.length, 'error')}.`, hint, details);
  if (warnings.length > 0) return warning(`${found}, with ${plural(warnings.length, 'warning')}.`, hint, details);
  if (facts > 0) return fine(found);
  return warning('There are no facts to serve.', 'Draft some with `ctxkit bootstrap`, or write an AGENTS.md.');
}
