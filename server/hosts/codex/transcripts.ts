import { join } from 'node:path';
import { folderFrom } from '../host';
import { fieldOf, textField } from '../payload';
import { filesUnder, headRows, withoutUnpacked } from '../transcripts/files';
import type { Candidate, Head, TranscriptFormat } from '../transcripts/reader';
import { timeOf } from '../transcripts/rows';
import { rowReader } from './transcript-rows';

/** It files every project's sessions together, by date, and may compress the older ones. */
function find(): Candidate[] {
  return ['sessions', 'archived_sessions']
    .flatMap((name) =>
      withoutUnpacked(filesUnder(join(folderFrom('CODEX_HOME', '.codex'), name), /^rollout-.*\.jsonl(\.zst)?$/)),
    )
    .map((path) => ({ path, isExpected: false }));
}

function head(path: string): Head | null {
  const [first] = headRows(path);
  const meta = first?.type === 'session_meta' ? first.payload : null;
  const [id, startedAt] = [textField(meta, 'id'), timeOf(fieldOf(meta, 'timestamp')) ?? timeOf(first?.timestamp)];
  if (id === null || startedAt === null) return null;
  const spawn = fieldOf(fieldOf(fieldOf(meta, 'source'), 'subagent'), 'thread_spawn');
  const parent = textField(meta, 'parent_thread_id') ?? textField(spawn, 'parent_thread_id');
  const session = parent === null ? id : ([textField(meta, 'session_id')].find((root) => root !== id) ?? parent);
  const isFork = textField(meta, 'forked_from_id') !== null;
  return { session, subagent: parent && id, cwd: textField(meta, 'cwd'), startedAt, isFork };
}

export const transcripts: TranscriptFormat = { find, beside: () => [], head, rowReader };
