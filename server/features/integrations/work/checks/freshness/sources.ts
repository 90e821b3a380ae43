import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isNeverRead } from '#memory/private-files';
import { loadTracker, type Tracker } from '#memory/trackers/tracker';
import type { Workspace } from '#memory/workspace';
import { readInside } from '#platform/files';
import { sha256 } from '#platform/ids';
import { parseObject } from '#platform/json-text';
import { childOf } from '#platform/repo-path';
import { decodeText } from '#platform/text';
import { CHECK_LIMITS } from '#shared/limits/work-checks';
import type { TrackerKind } from '#shared/work';
import type { SourceReader } from './manifest';
import { digestOf } from './packet';

type Reading = Awaited<ReturnType<SourceReader>>;

const SETTINGS_FILES: Record<TrackerKind, string> = { pm: 'settings.json', beads: 'metadata.json' };

/** A field that appears or disappears is a change. */
function project(record: Record<string, unknown>, fields: string[] | undefined): Reading {
  return {
    digest: digestOf(Object.fromEntries(Object.entries(record).filter(([name]) => fields?.includes(name) ?? true))),
  };
}

function readItem(tracker: Tracker, id: string, fields: string[] | undefined): Reading {
  const item = tracker.items.get(id);
  const record = item && tracker.fieldsOf(item);
  if (record) return project(record, fields);
  const damage = tracker.problems.find(({ path }) => path.includes(`/${id}.`));
  return { problem: damage ? `cannot be read: ${damage.path} ${damage.message}` : `is not in ${tracker.root}` };
}

function readSettings({ base, root, kind }: Tracker, fields: string[] | undefined): Reading {
  const path = childOf(root, SETTINGS_FILES[kind]);
  const decoded = decodeText(readInside(base, path, CHECK_LIMITS.packetBytes));
  if ('code' in decoded) return { problem: `cannot be read: ${path} ${decoded.message}` };
  const settings = parseObject(decoded.text);
  return settings ? project(settings, fields) : { problem: `cannot be read: ${path} is not a JSON object` };
}

async function readEvidence(workspace: Workspace, path: string): Promise<Reading> {
  const { root } = workspace.repository;
  const { neverRead } = (await workspace.memory()).survey;
  if (isNeverRead(root, neverRead, path)) return { problem: 'is under an ignore policy, so it was not read' };
  const bytes = readInside(root, path, CHECK_LIMITS.evidenceBytes);
  if ('code' in bytes) return { problem: bytes.message };
  return lstatSync(join(root, path)).isSymbolicLink() ? { problem: 'is a symbolic link' } : { digest: sha256(bytes) };
}

/** Reads sources for one check. Only digests leave it, and a packet of files alone needs no tracker. */
export function sourceReader(workspace: Workspace, trackerRoot?: string, evidenceRoot = ''): SourceReader {
  let tracker: Tracker | undefined;
  return async (source) => {
    if (source.kind === 'evidence') return readEvidence(workspace, childOf(evidenceRoot, source.path));
    tracker ??= await loadTracker(workspace, trackerRoot);
    return source.kind === 'item' ? readItem(tracker, source.id, source.fields) : readSettings(tracker, source.fields);
  };
}
