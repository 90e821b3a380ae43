import type { Repository } from '#memory/workspace/repository';
import { untouched } from '#platform/file-edits';
import { statOrNull } from '#platform/files';
import { askGit, git } from '#platform/git';
import { packagePath } from '#platform/package';
import { findProgram, isRunnable } from '#platform/programs';
import type { GitHook, GitHooksInput, GitHooksReport } from '#shared/git-hooks';
import { addHook, hasBlock, isOwnFile, removeHook, runsCtxkit } from './hook-edits';
import { readHookFolder, type HookFile, type HookFolder } from './hook-files';
import { addMergeDriver, hasMergeDriver, removeMergeDriver } from './merge-driver';
import { blockOf, PROGRAM_SETTING, SET_ASIDE } from './script';

function statusOf(file: HookFile): GitHook['status'] {
  if (!runsCtxkit(file)) return 'not_installed';
  if (!file.isEnabled) return 'disabled';
  return hasBlock(file) && !file.script?.replaceAll('\r', '').includes(blockOf(file.name)) ? 'outdated' : 'installed';
}

function describeHook(file: HookFile): GitHook {
  const { name, label, path, script } = file;
  const hasOther = !isOwnFile(file) || (script?.includes(SET_ASIDE) === true && isRunnable(`${path}${SET_ASIDE}`));
  return { name, path: label, status: statusOf(file), chained: runsCtxkit(file) && hasOther };
}

function chosen<Hook extends { name: string }>(hooks: Hook[], { context_trailers }: GitHooksInput): Hook[] {
  return hooks.filter(({ name }) => !context_trailers || name.endsWith('commit-msg'));
}

export async function showGitHooks(repository: Repository, warnings: string[] = []): Promise<GitHooksReport> {
  const folder = await readHookFolder(repository);
  const named = await askGit(repository.root, ['config', '--get', PROGRAM_SETTING]);
  const hooks = folder.files.map(describeHook);
  const mend = folder.isHusky ? 'Run `npx husky` in this checkout' : 'Make them executable';
  const disabled = hooks.some(({ status }) => status === 'disabled') ? [`Git skips the disabled hooks. ${mend}`] : [];
  return {
    hooks,
    merge_driver: await hasMergeDriver(repository),
    program: findProgram('ctxkit') ?? (named !== null && isRunnable(named) ? named : null),
    warnings: [...warnings, ...disabled],
  };
}

function remarksOn({ path, place }: HookFolder): string[] {
  if (place === 'outside') return [`Every repository whose core.hooksPath is ${path} runs these hooks`];
  if (place === 'git') return [];
  return ['The hooks are in the working tree. Other worktrees and clones have them once you commit them'];
}

export async function initGitHooks(repository: Repository, input: GitHooksInput): Promise<GitHooksReport> {
  const folder = await readHookFolder(repository);
  if (statOrNull(folder.path)?.isDirectory() === false) {
    const hint = 'Git runs no hooks here. See `git config --show-origin core.hooksPath`.';
    throw untouched(folder.path, 'is where git looks for hooks, and is not a folder', 'NOT_A_FOLDER', hint);
  }
  const options = { force: input.force, isHusky: folder.isHusky };
  const warnings = chosen(folder.files, input).flatMap((file) => {
    const isSilenced = input.force && file.exists && !isOwnFile(file);
    const silenced = `${file.label} no longer runs. It is kept as ${file.name}${SET_ASIDE} until \`ctxkit hooks remove\``;
    return addHook(file, options) ?? (isSilenced ? silenced : []);
  });
  await git(repository.root, ['config', '--local', PROGRAM_SETTING, packagePath('dist', 'ctxkit.cjs')]);
  if (!input.context_trailers) await addMergeDriver(repository);
  return showGitHooks(repository, [...warnings, ...remarksOn(folder)]);
}

export async function removeGitHooks(repository: Repository, input: GitHooksInput): Promise<GitHooksReport> {
  for (const file of chosen((await readHookFolder(repository)).files, input)) removeHook(file);
  if (!input.context_trailers) {
    await removeMergeDriver(repository);
    await askGit(repository.root, ['config', '--local', '--unset', PROGRAM_SETTING]);
  }
  const kept = chosen((await readHookFolder(repository)).files, input).filter(runsCtxkit);
  return showGitHooks(
    repository,
    kept.map(({ label }) => `${label} runs ctxkit with a line of your own, so it was kept`),
  );
}

/** Whether `init` got every hook that it was asked for in place. */
export function isComplete({ hooks }: GitHooksReport, input: GitHooksInput): boolean {
  return chosen(hooks, input).every(({ status }) => status !== 'not_installed');
}
