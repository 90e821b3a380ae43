import { homedir } from 'node:os';
import { dirname } from 'node:path';
import type { Host } from '#hosts/host';
import { findHost, HOST_CHOICES, HOSTS } from '#hosts/registry';
import { describeProblems } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { applyEdit, outcomeOf, removeEmptyFolders } from '#platform/file-edits';
import { realPath } from '#platform/files';
import { findProgram, MCP_PROGRAM, PUT_ON_PATH } from '#platform/programs';
import type { SetupInput, SetupResult } from '#shared/setup';
import { HostFiles, type Plan } from './host-files';
import { keptFromGit } from './personal-file';
import { subfolderAdvice } from './subfolders';

const COMMIT_THEM = 'Commit the files that `git status` shows, so that other worktrees and your team get them.';

function requireHost(name: string): Host {
  const host = findHost(name);
  if (host) return host;
  throw new CtxkitError('invalid', `host: expected ${HOST_CHOICES}.`);
}

function rootFor({ root }: Repository, input: SetupInput): string | null {
  if (input.global) return null;
  if (root !== realPath(homedir())) return root;
  throw new CtxkitError('invalid', 'This is your home folder, whose settings apply to every project.', {
    hint: 'Run the command in a project, or add --global.',
  });
}

function carryOut({ edits, warnings }: Plan, input: SetupInput): SetupResult {
  if (!input.dry_run) for (const edit of edits) applyEdit(edit);
  return {
    host: input.host,
    scope: input.global ? 'global' : 'project',
    dry_run: input.dry_run,
    files: edits.filter(({ file, text }) => file.text !== null || text !== null).map(outcomeOf),
    index: null,
    next_steps: [],
    warnings,
  };
}

/** The settings are in place by now, so a failure here costs only the first hook some time. */
async function buildIndex(open: () => Workspace): Promise<Pick<SetupResult, 'index' | 'warnings'>> {
  try {
    const memory = await open().memory();
    const { sources, facts } = memory.survey;
    return { index: { sources, facts }, warnings: describeProblems(memory) };
  } catch (error) {
    return { index: null, warnings: [`No index was built: ${toCtxkitError(error).message} See \`ctxkit doctor\`.`] };
  }
}

/** Adds the hooks, the MCP server and the skills to a host's settings, and builds the first index. */
export async function install(repository: Repository, input: SetupInput, open: () => Workspace): Promise<SetupResult> {
  const host = requireHost(input.host);
  const files = new HostFiles(host, rootFor(repository, input));
  const personal = input.global ? undefined : files.warmPlace;
  const ignoring = personal === undefined ? [] : await keptFromGit(repository, personal);
  const plan = files.planInstall({ mayBeWarm: ignoring !== null });
  const result = carryOut({ ...plan, edits: [...(ignoring ?? []), ...plan.edits] }, input);
  // A global install may be run from any folder, and that folder is then no project.
  const isProject = !input.global || (repository.git !== null && repository.root !== realPath(homedir()));
  const { index, warnings } = isProject && !input.dry_run ? await buildIndex(open) : { index: null, warnings: [] };
  const isOnPath = ['ctxkit', MCP_PROGRAM].every(findProgram);
  const changed = plan.edits.filter(({ file, text }) => text !== file.text && file.name !== personal);
  const isToCommit = !input.global && repository.git !== null && changed.length > 0;
  return {
    ...result,
    index,
    next_steps: [
      ...(isOnPath ? [] : [PUT_ON_PATH]),
      ...host.install.nextSteps[result.scope],
      ...(!input.global && host.install.needsRoot ? [subfolderAdvice(host)] : []),
      ...(isToCommit ? [COMMIT_THEM] : []),
    ],
    warnings: [...result.warnings, ...warnings],
  };
}

/** All hosts but Claude Code read one folder of skills. */
function sharesSkills(files: HostFiles, root: string | null): boolean {
  const others = HOSTS.filter((host) => host !== files.host);
  return others.some((host) => {
    const other = new HostFiles(host, root);
    try {
      return other.places.skills === files.places.skills && other.hookedEvents().length > 0;
    } catch (error) {
      if (error instanceof CtxkitError) return true;
      throw error;
    }
  });
}

/** Takes out what `install` added. Memory and the ledger stay. */
export function uninstall(repository: Repository, input: SetupInput): SetupResult {
  const root = rootFor(repository, input);
  const files = new HostFiles(requireHost(input.host), root);
  const plan = files.planUninstall({ keepSkills: sharesSkills(files, root) });
  const result = carryOut(plan, input);
  const removed = input.dry_run ? [] : plan.edits.filter((edit) => outcomeOf(edit).action === 'removed');
  for (const { file } of removed) removeEmptyFolders(dirname(file.path), root ?? realPath(files.places.skills));
  return result;
}
