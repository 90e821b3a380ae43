import { readInside } from '#platform/files';
import { shortHash } from '#platform/ids';
import { fromStored } from '#platform/sqlite';
import { clip, decodeText, oneLine } from '#platform/text';
import { dataOf, fingerprint, isMap, itemsOf, memberOf, textOf, type Data } from '#platform/yaml/data';
import { parseYamlTree, type YamlNode } from '#platform/yaml/tree';
import type { EntryFields } from '#shared/ctx';
import type { Revision } from '#shared/history';
import { LIMITS } from '#shared/limits';
import type { DraftFact } from '../source';
import type { CtxEntry } from './entries';

const REVISIONS_SERVED = 3;

type Marked = { section: string; fields: EntryFields };

/** Null for a file that cannot be read. */
export function readRecord(root: string, path: string): Data {
  const bytes = readInside(root, path, LIMITS.sourceBytes);
  const decoded = 'code' in bytes ? bytes : decodeText(bytes);
  return 'code' in decoded ? null : dataOf(parseYamlTree(decoded.text).root);
}

// A checkout or a reset takes a change out of a `.ctx`, and leaves its revision's file if that was never committed. So
// such a file lists, by their marks, the entries that it `wrote` and those that it `replaced`.

export function entryMark({ section, fields }: Marked): string {
  const substance = JSON.stringify({ ...fields, verified_at: undefined, id: undefined });
  return shortHash(8, section, fingerprint(fromStored<Data>(substance)));
}

function marksIn(record: Data, name: 'wrote' | 'replaced'): string[] {
  return itemsOf(memberOf(record, name)).flatMap((mark) => textOf(mark) ?? []);
}

/** Whether the entries show something of what a revision did. */
function shows(marks: Set<string>, record: Data): boolean {
  const [wrote, replaced] = [marksIn(record, 'wrote'), marksIn(record, 'replaced')];
  return wrote.length > 0 ? wrote.some((mark) => marks.has(mark)) : replaced.some((mark) => !marks.has(mark));
}

/** Whether the entries are as this revision found them, and no other revision made them so. */
export function isReversed(entries: Marked[], record: Data, others: Data[]): boolean {
  const marks = new Set(entries.map(entryMark));
  const [wrote, replaced] = [marksIn(record, 'wrote'), marksIn(record, 'replaced')];
  const reverses = (other: Data): boolean =>
    wrote.length > 0
      ? marksIn(other, 'replaced').some((mark) => wrote.includes(mark))
      : marksIn(other, 'wrote').some((mark) => replaced.includes(mark));
  const isAsBefore = replaced.every((mark) => marks.has(mark)) && !shows(marks, record);
  return wrote.length + replaced.length > 0 && isAsBefore && !others.some(reverses);
}

/** A `_history` entry of any dialect. One without an id is known by its content. */
export function readRevision(path: string, record: Data): Revision {
  const text = (name: string, from = record): string | null => textOf(memberOf(from, name)) ?? null;
  const changes = itemsOf(memberOf(record, 'changes')).map((change) => ({
    field: text('field', change) ?? '',
    action: text('action', change) ?? 'update',
    summary: text('summary', change) ?? textOf(change) ?? '',
  }));
  const counts = text('diff_summary');
  return {
    id: text('id') ?? `rev_${shortHash(16, fingerprint(record))}`,
    ctx_path: path,
    version: Number.parseInt(text('version') ?? '', 10) || 0,
    timestamp: text('timestamp') ?? '',
    author: text('author') ?? 'unknown',
    session_id: text('session_id'),
    reason: text('reason'),
    proposal_id: text('proposal_id'),
    conflict_id: text('conflict_id'),
    changes: changes.length === 0 && counts ? [{ field: '', action: 'update', summary: counts }] : changes,
  };
}

/**
 * The latest revisions that say why they were made. The summaries that ctxkit writes are left out: they quote
 * entries, and would bring back the words of one that has been removed.
 */
export function recentRevisions(history: YamlNode | undefined, archived: Data[], entries: CtxEntry[]): DraftFact[] {
  const inline = (history?.kind === 'list' ? history.items : []).map((node) => ({
    line: node.line,
    endLine: node.endLine,
    data: dataOf(node),
  }));
  const undone = new Set([...inline.map(({ data }) => data), ...archived].map((data) => memberOf(data, 'undoes')));
  const marks = new Set(archived.length > 0 ? entries.map(entryMark) : []);
  // They have no lines of their own, and come after the entries as `_history` does.
  const last = entries.reduce((most, { endLine }) => Math.max(most, endLine), 0) + 1;
  const standing = archived.filter((data) => shows(marks, data)).map((data) => ({ line: last, endLine: last, data }));
  return [...inline, ...standing]
    .flatMap(({ line, endLine, data }) => {
      const revision = readRevision('', data);
      const summaries = memberOf(data, 'id') === undefined ? revision.changes.map(({ summary }) => summary) : [];
      const account = oneLine(revision.reason ?? summaries.join('; '));
      const stands = isMap(data) && !undone.has(revision.id) && memberOf(data, 'undoes') === undefined;
      return stands && account !== '' ? [{ line, endLine, revision, account }] : [];
    })
    .sort((a, b) => b.revision.version - a.revision.version)
    .filter(({ account }, index, all) => all.findIndex((other) => other.account === account) === index)
    .slice(0, REVISIONS_SERVED)
    .map(({ line, endLine, revision, account }) => ({
      section: 'history',
      entryId: revision.id,
      line,
      endLine,
      context: 'Recent changes',
      content: `Revision ${revision.version} (${revision.timestamp.slice(0, 10) || 'undated'}): ${clip(account, 300)}`,
      keywords: '',
    }));
}
