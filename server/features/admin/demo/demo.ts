import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Workspace } from '#memory/workspace';
import { isDemo, markAsDemo } from '#memory/workspace/demo-marker';
import { homePath } from '#memory/workspace/home';
import { repositoryAt, type Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { listOrEmpty, realPath, statOrNull } from '#platform/files';
import { git } from '#platform/git';
import { playActivity } from './activity';
import { playBranch } from './branch';
import { playChanges } from './changes';
import { playDrift } from './drift';
import { playDuplicates } from './duplicates';
import { commitNew, write } from './files';
import { playPlanning } from './planning';
import { playRules } from './rules';
import { COMMITS } from './sample/commits';
import { playSpeckit } from './speckit';
import { playWork } from './work';

const HISTORY_DAYS = 51;

async function commitSample(root: string): Promise<void> {
  for (const [index, { subject, files }] of COMMITS.entries()) {
    write(root, files);
    await commitNew(root, HISTORY_DAYS - index * 2, subject, Object.keys(files));
  }
}

async function build(root: string): Promise<Repository> {
  mkdirSync(root, { recursive: true });
  await git(root, ['init', '--quiet', '--initial-branch=main']);
  const repository = repositoryAt(root);
  markAsDemo(repository);
  await commitSample(root);
  const workspace = new Workspace(repository);
  try {
    await playRules(workspace);
    await playActivity(workspace);
    await playSpeckit(workspace);
    await playWork(workspace);
    await playPlanning(workspace);
    await playDuplicates(workspace);
    await playChanges(workspace);
    await playDrift(workspace);
    await playBranch(workspace);
  } finally {
    workspace.close();
  }
  return repository;
}

export interface DemoOptions {
  folder?: string;
  reset: boolean;
}

/** Makes the sample repository, or finds the one made before. It never writes into a folder that holds anything else. */
export async function makeDemo({ folder, reset }: DemoOptions): Promise<{ repository: Repository; created: boolean }> {
  const root = realPath(resolve(folder ?? homePath('demo', 'taskflow')));
  const existing = repositoryAt(root);
  if (isDemo(existing)) {
    if (!reset) return { repository: existing, created: false };
    for (const name of listOrEmpty(root)) rmSync(join(root, name), { recursive: true });
  } else if (listOrEmpty(root).length > 0 || statOrNull(root)?.isDirectory() === false) {
    throw new CtxkitError('invalid', `${root} is not an empty folder.`, { hint: 'Name a new folder for the demo.' });
  }
  return { repository: await build(root), created: true };
}
