import type { Workspace } from '#memory/workspace';
import { toCtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import type { DoctorCheck, DoctorReport } from '#shared/doctor';
import { checkHookLog, checkHooks, checkMcp } from './agents';
import { checkAutoApprove, withStrandedLedger } from './changes';
import { failure, warning, type Finding } from './finding';
import { checkGitHooks } from './git-hooks';
import { checkGit, checkNode, checkSources, checkSqlite, checkState } from './machine';
import { checkHookSpeed } from './speed';

interface Options {
  isQuick?: boolean;
  /** Where the person stands. By default, the root. */
  folder?: string;
}

type Check = [
  id: DoctorCheck['id'],
  title: string,
  run: (workspace: Workspace, options: Options) => Finding | Promise<Finding>,
];

const CHECKS: Check[] = [
  ['node', 'Node', () => checkNode()],
  ['sqlite', 'SQLite', checkSqlite],
  ['git', 'git', checkGit],
  ['state', 'State', (workspace, { isQuick }) => withStrandedLedger(workspace, checkState(workspace, isQuick))],
  ['sources', 'Sources', checkSources],
  ['auto_approve', 'Automatic approval', checkAutoApprove],
  ['hooks', 'Hooks', ({ repository }, { folder }) => checkHooks(repository, folder)],
  ['mcp', 'MCP server', ({ repository }) => checkMcp(repository)],
  ['hook_speed', 'Hook speed', ({ repository }) => checkHookSpeed(repository)],
  ['hook_log', 'Hook log', ({ repository }) => checkHookLog(repository)],
  ['git_hooks', 'Git hooks', ({ repository }) => checkGitHooks(repository)],
];

function findingFrom(thrown: unknown): Finding {
  const { code, message, hint } = toCtxkitError(thrown);
  if (code === 'SQLITE_ADD_ON') return warning('Not checked.', 'Mend the SQLite add-on first.');
  return failure(message.replace(' Nothing was changed.', ''), hint);
}

/** Checks everything that agents depend on. One check that fails stops no other. */
export async function diagnose(workspace: Workspace, options: Options = {}): Promise<DoctorReport> {
  const checks = await Promise.all(
    CHECKS.map(async ([id, title, run]): Promise<DoctorCheck> => {
      try {
        return { id, title, ...(await run(workspace, options)) };
      } catch (error) {
        return { id, title, ...findingFrom(error) };
      }
    }),
  );
  return { ok: checks.every(({ status }) => status !== 'error'), version: VERSION, checks };
}
