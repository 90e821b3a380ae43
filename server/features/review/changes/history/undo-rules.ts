import type { Snapshot } from '#memory/ledger/history';
import type { Workspace } from '#memory/workspace';
import type { FileWrite } from '#memory/writer/journal';
import type { Rewrite } from '#memory/writer/plan';
import { withText } from '#memory/writer/rules/splice';
import { takenBack } from '#memory/writer/rules/take-back';
import { readRuleFile, readTarget, type Target } from '#memory/writer/target';
import type { RevisionDraft } from '#memory/writer/writer';
import { groupBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { gitNow } from '#platform/git';
import { redact, REDACTED } from '#platform/secrets';
import { withNewlines, withoutByteOrderMark } from '#platform/text';
import { checkoutFor } from '../origin';

function committedText({ checkout, path }: Target): string {
  try {
    return withoutByteOrderMark(gitNow(checkout.root, ['cat-file', 'blob', `HEAD:${path}`]));
  } catch (error) {
    if (error instanceof CtxkitError) return '';
    throw error;
  }
}

/** The ledger keeps no secret, so a line that had one comes back from the file as it is, or from its last commit. */
function withSecrets(target: Target, text: string): string {
  if (!text.includes(REDACTED)) return text;
  const known = [target.text, committedText(target)].map((each) =>
    groupBy(unique(withNewlines(each).split('\n')), (line) => redact(line)),
  );
  return text.replaceAll(/[^\r\n]+/g, (line) => {
    if (!line.includes(REDACTED) || known[0]?.get(line)?.includes(line)) return line;
    const [only, ...others] = unique(known.flatMap((lines) => lines.get(line) ?? []));
    if (only !== undefined && others.length === 0) return only;
    throw new CtxkitError('conflict', `Undoing would bring back a line of ${target.path} that held a secret.`, {
      code: 'SECRET',
      hint: 'ctxkit keeps no secret, and the last commit does not tell which it was. Put the line back by hand.',
    });
  });
}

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
    rewrites.push({ target, before: file, after: withText(file, withSecrets(target, text)) });
    if (snapshot.is_new === 1) unmade.push(target);
  }
  const [first, ...others] = rewrites;
  // A resolution may have left the files as they were, and still has its proposals to bring back.
  const wasWritten = all.some(({ text_before, text_after }) => text_before !== text_after);
  const isGone = wasWritten && rewrites.every(({ before, after }) => before === after);
  return first && !isGone ? { rewrites: [first, ...others], settings, unmade } : null;
}
