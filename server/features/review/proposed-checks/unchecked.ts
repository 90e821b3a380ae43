import { ruleRecord } from '#features/observe/rules/record';
import { sourcesAt } from '#features/observe/rules/rules';
import { factsWith } from '#memory/catalog/queries';
import type { Fact } from '#memory/fact';
import { proposedChecks } from '#memory/ledger/check-proposals';
import type { Workspace } from '#memory/workspace';
import type { UncheckedQuery, UncheckedRules } from '#shared/check-proposals';

export const CHECK_GUIDE = `A check lets ctxkit tell from tool calls alone whether an agent kept a rule. A false break interrupts an agent, so draft
one only where every action that it would flag is against the rule. Pass over advice, descriptions, and rules that depend on a
purpose or an occasion. Most rules get none.

Propose a list of {"key": KEY, "check": CHECK, "reason": "one sentence"}. A check has the keys of one line below, or is
{"all": [CHECK, ...]}. A key takes one value or a list. Files are globs from the rule's folder, and ! leaves some out.
In a command * is one word, and in other text it is any text.

- never_run: commands. With instead (what to run), except (allowed forms), from (the one folder).
- never_edit: files. Or never_create, or never_change for files that are left alone once they exist.
- run: commands, or run_any: test | lint | format | typecheck | build, due after the last edit. With before: commit | push | pull_request | edit | finish (the default), before_running (commands), when_changed (files), instead (commands that also do).
- read: files to read before the first edit. With when_changed.
- also_change: files, of which one changes too. With when_changed, before.
- never_add: code, or never_import: modules. With in (files).
- commit_style: conventional | scoped | lower_case | no_period | no_emoji | signed_off, subject_like, subject_length, message_has, message_lacks.
- never_commit_to, never_push_to: branches, or branch_like: patterns for new ones.
unless_asked: true goes with any never_ key.

The answer shows what each check would have flagged in past sessions. Read those breaks, and if one is no break, propose a
narrower check for the same key, which replaces the first. A person applies a check. Never do that yourself.`;

/** An order that names a command, a path or code is the likeliest to show in tool calls. */
function promiseOf({ isOrder, commands, files, content }: Fact): number {
  return (isOrder ? 3 : 0) + Number(commands.length + files.length > 0) + Number(content.includes('`'));
}

/** The rules for which an agent could draft a check: those with none, none turned off, and none proposed or rejected. */
export async function listUnchecked(
  workspace: Workspace,
  { source, limit, offset }: UncheckedQuery,
): Promise<UncheckedRules> {
  const { ledger, memory, factOf } = await ruleRecord(workspace);
  const proposed = [
    ...proposedChecks(ledger, memory.config, 'pending'),
    ...proposedChecks(ledger, memory.config, 'rejected'),
  ];
  const taken = new Set(proposed.map(({ key }) => factOf(key)?.key));
  const isOpen = ({ key, check, section, superseded }: Fact): boolean => {
    const written = memory.checks.get(key);
    return !check && !written?.own && !written?.isOff && !taken.has(key) && !superseded && section !== 'history';
  };
  const facts = factsWith(memory.catalog, 'source', sourcesAt(memory, source)).filter(isOpen);
  const page = facts.sort((a, b) => promiseOf(b) - promiseOf(a)).slice(offset, offset + limit);
  const rules = page.map(({ key, folder, context, content }) => ({ key, folder, context, text: content }));
  return { guide: CHECK_GUIDE, total: facts.length, rules };
}
