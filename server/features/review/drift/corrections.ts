import { posix } from 'node:path';
import { followRenames } from '#memory/catalog/drift/rewrite';
import type { Fact } from '#memory/fact';
import type { Change } from '#memory/ledger/proposals';
import { findEntry, type CtxText } from '#memory/writer/ctx-text';
import { withFields } from '#memory/writer/fields';
import { folderOf } from '#platform/repo-path';
import { entrySection, type EntryFields } from '#shared/ctx';
import type { DriftAction } from '#shared/drift';
import type { Finding } from './finding';

export type Correction = Exclude<DriftAction, 'mute'>;

const NAMING_FIELDS = ['path', 'why', 'text', 'content', 'title', 'rationale', 'command'] as const;
const SHORT_COMMIT = 12;

function withNewPaths(fields: EntryFields, { folder, gone = [] }: Fact): EntryFields {
  const follow = (text: string): string => followRenames(text, folder, gone);
  // Writing back a field that was redacted would destroy what it hides.
  const texts = NAMING_FIELDS.flatMap((name) => {
    const text = fields[name];
    return text === undefined || text.includes('[REDACTED') ? [] : [[name, follow(text)]];
  });
  const { scope, anchor } = fields;
  return withFields(fields, {
    ...Object.fromEntries(texts),
    scope: scope && { ...scope, paths: scope.paths.map(follow) },
    anchor: anchor && { ...anchor, path: follow(anchor.path) },
  });
}

/** The edit that corrects a finding. Null when its entry is no longer in the file, or would stay as it is. */
export function correctionFor(file: CtxText, finding: Finding, action: Correction, head: string | null): Change | null {
  const { fact, entryId: key, newPath = '' } = finding;
  const section = entrySection.safeParse(fact?.section ?? 'refs').data;
  const before = section && findEntry(file, section, key)?.fields;
  if (!section || !before) return null;
  if (action === 'retire') return { section, key, before, after: null };
  const followed = (): EntryFields =>
    fact ? withNewPaths(before, fact) : { path: posix.relative(`/${folderOf(file.path)}`, `/${newPath}`) };
  const after = action === 'follow' ? followed() : withFields(before, { verified_at: head?.slice(0, SHORT_COMMIT) });
  return JSON.stringify(after) === JSON.stringify(withFields(before, {})) ? null : { section, key, before, after };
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
