import type { Change } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { diffOfPlan } from '#memory/writer/plan';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { CtxkitError } from '#platform/errors';
import type { DriftAction, DriftMend } from '#shared/drift';
import type { Viewpoint } from '../changes/proposals/bases';
import { tryChanges, viewOf } from '../changes/proposals/submit';
import { correctionFor, oneForEachEntry, type Correction } from './corrections';
import { requireFinding } from './current';
import { actionsFor, type Finding } from './finding';
import { entryOf, mendsFor } from './rule-mends';

export interface Mending {
  action: Correction;
  head: string | null;
  /** The new wording, for `reword`. */
  text?: string;
}

/** The edits that an action makes for findings in one source, whichever kind of file that is. */
export function changesFor(view: Viewpoint, findings: Finding[], { action, head, text }: Mending): Change[] {
  if (isRuleText(view.file)) return mendsFor(view, findings, action, text);
  return oneForEachEntry(findings.flatMap((finding) => correctionFor(view.file, finding, action, head) ?? []));
}

function isReadyMade(action: DriftAction): action is 'follow' | 'narrow' | 'retire' {
  return action === 'follow' || action === 'narrow' || action === 'retire';
}

/** What each action would write, so that a person sees it first. Nothing is stored. */
export async function showMend(workspace: Workspace, id: string): Promise<DriftMend> {
  const { finding, head } = await requireFinding(workspace, id);
  const actions = actionsFor(finding);
  try {
    const view = await viewOf(workspace, finding.source, undefined);
    const edits = actions.filter(isReadyMade).map((action) => ({
      action,
      diff: diffOfPlan(tryChanges(view, changesFor(view, [finding], { action, head }))),
    }));
    const text = actions.includes('reword') ? entryOf(view, finding).fields.content : undefined;
    return { edits, text: text ?? null, note: null };
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    return { edits: [], text: null, note: error.message };
  }
}
