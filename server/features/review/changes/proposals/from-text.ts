import { applyPatch } from 'diff';
import type { Change } from '#memory/ledger/proposals';
import { diffEntries } from '#memory/writer/change';
import { BOOKKEEPING, parseCtxText, type CtxText } from '#memory/writer/ctx-text';
import { WHOLE_FILE } from '#memory/writer/rules/entries';
import { markOf } from '#memory/writer/rules/find';
import { isRuleText, parseRuleText, type RuleText } from '#memory/writer/rules/rule-text';
import { newTexts, refuseNewSecrets, refuseSecrets } from '#memory/writer/writer';
import { unique } from '#platform/collections';
import { CtxkitError, messageOf } from '#platform/errors';
import { redact, redactKeepingLines, sanitize } from '#platform/secrets';
import { stripControls, withNewlines, withoutByteOrderMark } from '#platform/text';
import { memberOf, sameData } from '#platform/yaml/data';
import { commentsIn } from '#platform/yaml/tree';
import { entrySection } from '#shared/ctx';
import { baseOf, type Viewpoint } from './bases';

export interface Draft {
  changes: Change[];
  notes: string[];
}

const HANDLED = new Set([...entrySection.options, ...BOOKKEEPING, 'version']);

/** Top-level keys that differ and hold no entries, such as `ignore`. No proposal changes them. */
function otherDifferences(file: CtxText, wanted: CtxText): string[] {
  const keys = unique([...Object.keys(file.data), ...Object.keys(wanted.data)]);
  return keys.filter((key) => !HANDLED.has(key) && !sameData(memberOf(file.data, key), memberOf(wanted.data, key)));
}

/** The changes that give `file` the entries of `wanted`. */
export function changesTowards(file: CtxText, wanted: CtxText): Draft {
  const notes = otherDifferences(file, wanted).map(
    (key) => `"${key}" is left as it is: a proposal changes only entries.`,
  );
  return { changes: diffEntries(file, wanted), notes };
}

/** The one change that gives a rule file another text. */
export function rewriteTowards(file: RuleText, text: string): Draft {
  const whole = file.entries.find(({ kind }) => kind === 'file');
  const content = withNewlines(text).trim();
  if (content === (whole?.fields.content ?? '')) return { changes: [], notes: [] };
  const rule = whole ? { mark: markOf(file, whole) } : {};
  const after = content === '' ? null : { content };
  return { changes: [{ section: 'rules', key: WHOLE_FILE, before: whole?.fields ?? null, after, rule }], notes: [] };
}

function textMeant({ path, text }: CtxText, content: string): string {
  if (!/^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m.test(content)) return withoutByteOrderMark(content);
  let patched: string | false;
  try {
    patched = applyPatch(withNewlines(text), withNewlines(content));
  } catch (error) {
    throw new CtxkitError('invalid', `diff_content is not a valid unified diff: ${redact(messageOf(error))}`);
  }
  if (patched !== false) return patched;
  throw new CtxkitError('conflict', `The diff does not fit ${path} as it is now.`, {
    code: 'DIFF_MISMATCH',
    hint: 'Make it again from the current file.',
  });
}

function parseProposed(text: string): CtxText {
  try {
    return parseCtxText('diff_content', text);
  } catch (error) {
    throw new CtxkitError('invalid', messageOf(error), { hint: 'Give the whole new file, or a unified diff.' });
  }
}

function notesOnComments(file: CtxText, wanted: CtxText): string[] {
  const had = new Set(commentsIn(file.text));
  return unique(commentsIn(wanted.text))
    .filter((comment) => !had.has(comment))
    .map((comment) => `The comment "${sanitize(comment, 200)}" is left out: a proposal changes only entries.`);
}

/** ctxl's `diff_content`: the whole new file, or a unified diff. */
export function changesFromText(view: Viewpoint, content: string): Draft {
  const { file } = view;
  if (content.trim() === '') throw new CtxkitError('invalid', 'diff_content is empty.');
  if (isRuleText(file)) {
    const text = stripControls(withNewlines(textMeant(file, content)));
    refuseNewSecrets({ before: file, after: parseRuleText(file.path, text) });
    return rewriteTowards(file, redactKeepingLines(text));
  }
  const wanted = parseProposed(textMeant(file, content));
  refuseSecrets(newTexts(file, wanted));
  const foreign = otherDifferences(file, wanted).find((key) => Object.hasOwn(wanted.data, key));
  if (foreign !== undefined) {
    throw new CtxkitError('invalid', `A proposal cannot change "${redact(foreign)}".`, {
      code: 'UNKNOWN_SECTION',
      hint: `It can change ${entrySection.options.join(', ')}.`,
    });
  }
  const { changes, notes } = changesTowards(file, wanted);
  return {
    changes: changes.map((change) => ({
      ...change,
      before: change.before && baseOf(view, change.section, change.key, undefined),
    })),
    notes: [...notes, ...notesOnComments(file, wanted)],
  };
}
