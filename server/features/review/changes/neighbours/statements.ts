import { fieldsOf, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import type { Statement } from '#memory/ledger/conflicts';
import type { Change } from '#memory/ledger/proposals';
import { hostOf, sourceAt } from '#memory/sources/formats';
import { SECTION_SHAPES } from '#memory/writer/fields';
import { WHOLE_FILE } from '#memory/writer/rules/entries';
import { folderOfGlob } from '#platform/path-pattern';
import { childOf, folderOf, isWithin } from '#platform/repo-path';
import { changeSection, type ChangeSection, type EntryFields } from '#shared/ctx';
import type { Rule } from './opposites';

export function textOf(section: ChangeSection, fields: EntryFields | null): string {
  const text = fields?.[SECTION_SHAPES[section].main];
  return typeof text === 'string' ? text : '';
}

/** Null unless the change brings words of its own. Without `memory`, a rule file's globs are not known. */
export function statementOfChange(path: string, change: Change, memory?: Memory): Statement | null {
  const { section, key, before, after, rule } = change;
  const text = textOf(section, after);
  if (['tags', 'refs'].includes(section) || key === WHOLE_FILE || ['', textOf(section, before)].includes(text))
    return null;
  const [source] = memory ? sourcesWith(memory.catalog, 'path', [path]) : [];
  const heading = rule?.mark?.context ?? rule?.place?.after?.context ?? rule?.place?.heading ?? '';
  return {
    path,
    section,
    key,
    text,
    context: (section === 'rules' && after?.title) || heading,
    folder: source?.folder ?? sourceAt(path)?.folder ?? folderOf(path),
    globs: after?.scope?.paths ?? rule?.place?.paths ?? source?.traits.globs ?? [],
  };
}

export function statementOfFact({ catalog }: Memory, fact: Fact): Statement | null {
  const { source: path, entryId: key, folder, globs } = fact;
  const section = changeSection.options.find((name) => name === fact.section);
  if (!section) return null;
  const text = textOf(section, fieldsOf(catalog, fact.id)) || fact.content;
  return { path, section, key, text, context: section === 'rules' ? fact.context : '', folder, globs };
}

/** Null for a key file, whose words are about that file alone. */
export function ruleOf({ section, context, text }: Statement): Rule | null {
  if (section === 'key_files') return null;
  return { context, content: section === 'commands' ? `Run \`${text}\`.` : text };
}

/** Where each of its globs starts, and the extension that it asks for. */
function reachOf({ folder, globs }: Statement): { start: string; ending?: string }[] {
  const included = globs.filter((glob) => !glob.startsWith('!'));
  if (included.length === 0) return [{ start: folder }];
  return included.map((glob) => ({
    start: childOf(folder, /[*?{]/.test(glob) ? (folderOfGlob(glob) ?? '') : glob).replaceAll(/^\.?\/|\/$/g, ''),
    ending: /\*\.([^*/]+)$/.exec(glob)?.[1],
  }));
}

/** Whether one agent could be given both for the same work. */
export function canMeet(a: Statement, b: Statement): boolean {
  const [hostA, hostB] = [hostOf(a.path), hostOf(b.path)];
  if (hostA && hostB && hostA !== hostB) return false;
  return reachOf(a).some((one) =>
    reachOf(b).some(
      (other) =>
        (isWithin(one.start, other.start) || isWithin(other.start, one.start)) &&
        (one.ending ?? other.ending) === (other.ending ?? one.ending),
    ),
  );
}
