import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { logHookProblem } from '#features/observe/agents/hook-log';
import { hostSessionIds, namedSession } from '#features/observe/sessions/current';
import { LEDGER_FILE } from '#memory/ledger/open';
import { isCtxPath } from '#memory/sources/formats';
import { Workspace } from '#memory/workspace';
import { headCommit } from '#memory/workspace/checkouts';
import { stateFolder, type Repository } from '#memory/workspace/repository';
import { sumBy } from '#platform/collections';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { readTextOrNull } from '#platform/files';
import { diffFiles, type FileChange } from '#platform/git-diff';
import type { Diagnostic } from '#shared/diagnostics';
import type { GitHookName } from '#shared/git-hooks';
import { isAmending, isReplaying, readCommits } from './commit';
import { requireGit } from './hook-files';
import { linkCommit } from './link-commit';
import { DRAFT_FILE } from './script';
import { sessionBehind } from './session';
import { writeTrailers, writtenIn } from './trailers';

/** A hook as git called it. */
export interface HookCall {
  repository: Repository;
  args: string[];
  env: NodeJS.ProcessEnv;
}

const LEDGER_TIMEOUT_MS = 2000;
/** A rebase folds these into another commit, where their trailers would stand in the middle of the message. */
const TO_BE_FOLDED = /^(fixup|squash|amend)! /;

function namedSessions({ env }: HookCall): string[] {
  return [namedSession(env) ?? [], hostSessionIds(env)].flat();
}

function stagedSince({ repository: { root }, env }: HookCall, base: string | null): Promise<FileChange[]> {
  return diffFiles(root, base, { index: env.GIT_INDEX_FILE && resolve(root, env.GIT_INDEX_FILE) });
}

function ctxFilesAmong(files: FileChange[]): FileChange[] {
  return files.filter(({ path }) => isCtxPath(path));
}

/** Where no agent has worked there is no ledger, and a commit starts none. One that fails costs only the session. */
async function withLedger<Result>(
  repository: Repository,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result | undefined> {
  if (!existsSync(join(stateFolder(repository, 'shared'), LEDGER_FILE))) return undefined;
  const workspace = new Workspace(repository, { lockTimeoutMs: LEDGER_TIMEOUT_MS });
  try {
    return await work(workspace);
  } catch (error) {
    logHookProblem(repository, `A commit was not linked to its session: ${toCtxkitError(error).message}`);
    return undefined;
  } finally {
    workspace.close();
  }
}

async function countEntries(root: string, files: FileChange[]): Promise<number> {
  if (files.length === 0) return 0;
  const { readCtxChanges } = await import('../changes/ctx-changes');
  return sumBy(await readCtxChanges(root, files), ({ changes }) => changes?.length ?? 0);
}

async function stamp(call: HookCall, file: string): Promise<void> {
  const { repository, args, env } = call;
  const { root } = repository;
  const [head] = await readCommits(root, ['-1', 'HEAD']);
  const amended = head && isAmending(head, args.slice(1), env.GIT_AUTHOR_DATE) ? head : undefined;
  const parent = amended ? amended.parent : (head?.id ?? null);
  // What a merge brings is the other branch's work.
  const isMerge = existsSync(join(requireGit(repository).dir, 'MERGE_HEAD'));
  const staged = isMerge ? [] : await stagedSince(call, parent);
  const work = { named: namedSessions(call), paths: staged.map(({ path }) => path), parent };
  const session = await withLedger(repository, (workspace) => sessionBehind(workspace, work));
  const files = ctxFilesAmong(staged);
  await writeTrailers(root, file, {
    session: session ?? amended?.sessions.at(-1),
    files: files.map(({ path }) => path),
    entries: await countEntries(root, files),
  });
}

function messageFile({ args: [path] }: HookCall): string {
  if (path !== undefined && existsSync(path)) return resolve(path);
  throw new CtxkitError('invalid', 'This hook needs the file that holds the commit message.', {
    hint: 'Pass on the arguments that git gives the hook.',
  });
}

function draftPath({ repository }: HookCall): string {
  return join(requireGit(repository).dir, DRAFT_FILE);
}

/** Git gives up on a message that is left empty, or left as its template. Trailers would defeat that, so they wait. */
async function prepareMessage(call: HookCall): Promise<void> {
  const [file, source = ''] = [messageFile(call), call.args[1]];
  const text = readFileSync(file, 'utf8');
  rmSync(draftPath(call), { force: true });
  if (isReplaying(call.repository) || TO_BE_FOLDED.test(text)) return;
  const written = await writtenIn(call.repository.root, file);
  const isFinal = source === 'message' && call.env.GIT_EDITOR === ':' && text.trim() !== '';
  if (isFinal || (written !== '' && source !== 'template')) await stamp(call, file);
  else writeFileSync(draftPath(call), written);
}

async function finishMessage(call: HookCall): Promise<void> {
  const [file, draft] = [messageFile(call), readTextOrNull(draftPath(call))];
  if (draft === null) return;
  rmSync(draftPath(call));
  if (!['', draft].includes(await writtenIn(call.repository.root, file))) await stamp(call, file);
}

async function checkCommit(call: HookCall): Promise<Diagnostic[]> {
  const files = ctxFilesAmong(await stagedSince(call, await headCommit(call.repository)));
  return files.length === 0 ? [] : (await import('./check-staged')).checkStaged(call.repository.root, files);
}

/** Returns the reasons to refuse the commit. Only pre-commit has any. */
export async function runGitHook(name: GitHookName, call: HookCall): Promise<Diagnostic[]> {
  requireGit(call.repository);
  if (name === 'pre-commit') return checkCommit(call);
  if (name === 'prepare-commit-msg') await prepareMessage(call);
  else if (name === 'commit-msg') await finishMessage(call);
  else await withLedger(call.repository, (workspace) => linkCommit(workspace, namedSessions(call)));
  return [];
}
