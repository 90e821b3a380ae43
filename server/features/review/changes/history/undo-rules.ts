import type { Snapshot } from '#memory/ledger/history';
import type { Workspace } from '#memory/workspace';
import type { FileWrite } from '#memory/writer/journal';
import type { Rewrite } from '#memory/writer/plan';
import { withText } from '#memory/writer/rules/splice';
import { takenBack } from '#memory/writer/rules/take-back';
import { readRuleFile, readTarget } from '#memory/writer/target';
import type { RevisionDraft } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { checkoutFor } from '../origin';

/** Undoes a revision of rule files line by line, so that later edits survive. Null when no file holds it any more. */
export function takeBackRules(
  workspace: Workspace,
  all: Snapshot[],
): Pick<RevisionDraft, 'rewrites' | 'settings' | 'unmade'> | null {
  const placed = all.map((snapshot) => ({ snapshot, checkout: checkoutFor(workspace, snapshot) }));
  const distinct = new Map(placed.map((each) => [`${each.checkout.root}\0${each.snapshot.ctx_path}`, each]));
  const [rewrites, settings, unmade]: [Rewrite[], FileWrite[], Rewrite['target'][]] = [[], [], []];
  for (const { snapshot, checkout } of distinct.values()) {
    const { ctx_path: path, entry, version } = snapshot;
    if (entry === null) {
      // Where a settings file has changed too much, its keys still follow the facts back.
      const target = readTarget(checkout, path);
      settings.push({ target, text: takenBack(snapshot, target.text) ?? target.text });
      continue;
    }
    const { target, file } = readRuleFile(checkout, path);
    const text = takenBack(snapshot, file.text);
    if (text === null) {
      throw new CtxkitError(
        'conflict',
        `Revision ${version} cannot be undone: its lines of ${path} have changed since.`,
        {
          code: 'CHANGED_SINCE',
          hint: 'Undo the later change first, or use `ctxkit revert`.',
        },
      );
    }
    rewrites.push({ target, before: file, after: withText(file, text) });
    if (snapshot.is_new === 1) unmade.push(target);
  }
  const [first, ...others] = rewrites;
  // A resolution may have left the files as they were, and still has its proposals to bring back.
  const wasWritten = all.some(({ text_before, text_after }) => text_before !== text_after);
  const isGone = wasWritten && rewrites.every(({ before, after }) => before === after);
  return first && !isGone ? { rewrites: [first, ...others], settings, unmade } : null;
}
