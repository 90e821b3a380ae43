import { posix } from 'node:path';
import { newWordings } from '#memory/catalog/drift/rewrite';
import type { Fact } from '#memory/fact';
import type { Change } from '#memory/ledger/proposals';
import { findEntry, type CtxText } from '#memory/writer/ctx-text';
import { withFields } from '#memory/writer/fields';
import { folderOf } from '#platform/repo-path';
import { entrySection, type EntryFields } from '#shared/ctx';
import type { DriftAction } from '#shared/drift';
import { withPathsRenamed } from '../changes/proposals/renames';
import type { Finding } from './finding';

/** The actions that edit the source. */
export type Correction = Exclude<DriftAction, 'mute' | 'dismiss' | 'restore'>;

const SHORT_COMMIT = 12;

function withoutDeletedScope(fields: EntryFields, { gone = [] }: Fact): EntryFields {
  const { scope } = fields;
  const isDeleted = (glob: string): boolean => gone.some(({ written, newPath }) => written === glob && !newPath);
  return withFields(fields, { scope: scope && { ...scope, paths: scope.paths.filter((glob) => !isDeleted(glob)) } });
}

/** The edit of a `.ctx` that corrects a finding. Null when its entry is no longer in the file, or would stay as it is. */
export function correctionFor(file: CtxText, finding: Finding, action: Correction, head: string | null): Change | null {
  const { fact, entryId: key, newPath = '' } = finding;
  const section = entrySection.safeParse(fact?.section ?? 'refs').data;
  const before = section && findEntry(file, section, key)?.fields;
  if (!section || !before) return null;
  const changeTo = (after: EntryFields, renames?: Change['renames']): Change | null =>
    JSON.stringify(after) === JSON.stringify(withFields(before, {})) ? null : { section, key, before, after, renames };
  if (action === 'retire') return { section, key, before, after: null };
  if (action === 'verify') return changeTo(withFields(before, { verified_at: head?.slice(0, SHORT_COMMIT) }));
  if (!fact) return changeTo({ path: posix.relative(`/${folderOf(file.path)}`, `/${newPath}`) });
  if (action === 'narrow') return changeTo(withoutDeletedScope(before, fact));
  const renames = [...newWordings(fact.folder, fact.gone ?? [])];
  return changeTo(withPathsRenamed(before, renames), renames);
}

/** One change for each entry. A removal outweighs an edit. */
export function oneForEachEntry(changes: Change[]): Change[] {
  const byEntry = new Map<string, Change>();
  for (const change of changes) {
    const place = `${change.section}/${change.key}`;
    if (!byEntry.has(place) || !change.after) byEntry.set(place, change);
  }
  return [...byEntry.values()];
}
