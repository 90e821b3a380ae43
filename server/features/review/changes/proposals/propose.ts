import type { Workspace } from '#memory/workspace';
import { diffOfPlan } from '#memory/writer/plan';
import { isRecord, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import type { Drafted, DraftInput, Proposed, ProposeInput } from '#shared/proposals';
import type { Viewpoint } from './bases';
import { changesFromText, type Draft } from './from-text';
import { resolveSource } from './open';
import { changesFromOperations } from './operations';
import { submit, tryChanges, viewOf, type Authorship } from './submit';

/** ctxl's clients send text or an object. It becomes a title and a line of history, so it must read as words. */
function inWords(provenance: unknown): string | undefined {
  if (!isRecord(provenance)) return typeof provenance === 'string' ? provenance : JSON.stringify(provenance);
  if (typeof provenance.reason === 'string') return provenance.reason;
  return (
    Object.entries(provenance)
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join(', ') || undefined
  );
}

function draftOf(view: Viewpoint, { ctx_path: written, operations, diff_content: content }: DraftInput): Draft {
  if ((operations === undefined) === (content === undefined))
    throw new CtxkitError('invalid', 'Give either operations or diff_content.');
  const { path } = view.file;
  const named = resolveSource(view.memory, written);
  if (named === path)
    return operations
      ? { changes: changesFromOperations(view, operations), notes: [] }
      : changesFromText(view, content ?? '');
  const note = `${named} is generated from ${path}`;
  if (!operations)
    throw new CtxkitError('invalid', `${note}.`, { code: 'GENERATED', hint: `Propose the text of ${path}.` });
  return {
    changes: changesFromOperations(view, operations),
    notes: [`${note}, so the change goes there. Generate it again afterwards.`],
  };
}

export async function propose(workspace: Workspace, input: ProposeInput & Authorship): Promise<Proposed> {
  const view = await viewOf(workspace, input.ctx_path, input.session);
  return submit(workspace, view, draftOf(view, input), { ...input, reason: input.reason ?? inWords(input.provenance) });
}

/** What `propose` would change. It stores nothing. */
export async function draftProposal(workspace: Workspace, input: DraftInput): Promise<Drafted> {
  const view = await viewOf(workspace, input.ctx_path, undefined);
  const { changes } = draftOf(view, input);
  const rewrites = tryChanges(view, changes);
  return {
    ctx_path: view.file.path,
    diff: diffOfPlan(rewrites),
    files: rewrites
      .filter(({ before, after }) => before !== after)
      .map(({ target }) => ({ path: target.path, is_new: target.bytes === null })),
    copies: unique(changes.flatMap(({ rule }) => rule?.copies ?? [])),
  };
}
