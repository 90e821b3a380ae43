import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import type { LearnedInput, LearnedPlace } from '#shared/learned';
import type { Proposed } from '#shared/proposals';
import { proposeCorrection } from './correct';
import { nearestSource, sourceForWork } from './nearest';
import { proposeFacts } from './remember';

function evidenceOf({ repository }: Workspace, input: LearnedPlace): string[] {
  return input.evidence_paths.map((path) => requirePathInRepository(repository, path));
}

/** The `.ctx` or rule file that is named, or else the nearest to the evidence, the session's work or the working folder. */
export async function ctxFor(workspace: Workspace, input: LearnedPlace): Promise<string> {
  if (input.ctx_path !== undefined) return input.ctx_path;
  if (input.scope === 'repo') return nearestSource(await workspace.memory(), ['']);
  return sourceForWork(workspace, evidenceOf(workspace, input), input.session, input.cwd);
}

/** Proposes the sentences together, as gotchas or as rules. */
export async function proposeLearned(workspace: Workspace, input: LearnedInput): Promise<Proposed> {
  const { learned_facts: facts, title, session, replaces } = input;
  const evidence = evidenceOf(workspace, input);
  const reasons = [input.reason, evidence.length > 0 && `Seen in ${evidence.join(', ')}`].filter(Boolean);
  const by = { title: title ?? input.reason ?? facts[0], reason: reasons.join('\n') || undefined, session };
  if (replaces !== undefined) return proposeCorrection(workspace, replaces, facts.join(' '), input.ctx_path, by);
  return proposeFacts(workspace, await ctxFor(workspace, input), facts, undefined, by);
}
