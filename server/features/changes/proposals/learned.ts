import { join } from 'node:path';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { statOrNull } from '#platform/files';
import { childOf, isWithin, lineageOf } from '#platform/repo-path';
import type { LearnedInput } from '#shared/learned';
import type { Proposed } from '#shared/proposals';
import { propose } from './propose';

/** Proposes the sentences together as gotchas, for the nearest `.ctx` above their evidence or the working folder. */
export function proposeLearned(workspace: Workspace, input: LearnedInput): Promise<Proposed> {
  const { repository } = workspace;
  const { learned_facts: facts, title, session } = input;
  const evidence = input.evidence_paths.map((path) => requirePathInRepository(repository, path));
  const subjects = evidence.length > 0 ? evidence : [requirePathInRepository(repository, input.cwd ?? '')];
  const nearest = lineageOf(input.scope === 'repo' ? '' : (subjects[0] ?? '')).find(
    (folder) => subjects.every((path) => isWithin(path, folder)) && statOrNull(join(repository.root, folder, '.ctx')),
  );
  const reasons = [input.reason, evidence.length > 0 && `Seen in ${evidence.join(', ')}`].filter(Boolean);
  return propose(workspace, {
    ctx_path: input.ctx_path ?? childOf(nearest ?? '', '.ctx'),
    operations: facts.map((value) => ({ op: 'add', section: 'gotchas', value })),
    title: title ?? input.reason ?? facts[0],
    reason: reasons.join('\n') || undefined,
    session,
  });
}
