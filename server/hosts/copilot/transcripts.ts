import { join } from 'node:path';
import { listOrEmpty, statOrNull } from '#platform/files';
import { folderFrom } from '../host';
import { fieldOf, textField } from '../payload';
import { headRows } from '../transcripts/files';
import type { Candidate, Head, TranscriptFormat } from '../transcripts/reader';
import { timeOf } from '../transcripts/rows';
import { TRANSCRIPT_NAME } from './final-message';
import { rowReader } from './transcript-rows';

/** It files every project's sessions together, each in a folder. Early versions kept each as one file there. */
function find(): Candidate[] {
  const folder = join(folderFrom('COPILOT_HOME', '.copilot'), 'session-state');
  return listOrEmpty(folder)
    .map((name) => (name.endsWith('.jsonl') ? join(folder, name) : join(folder, name, TRANSCRIPT_NAME)))
    .filter((path) => statOrNull(path)?.isFile())
    .map((path) => ({ path, isExpected: false }));
}

/** It reads up to the first prompt. A session that was opened and left has none. */
function head(path: string): Head | null {
  let found: Head | null = null;
  for (const { type, data, timestamp } of headRows(path)) {
    if (found && type === 'user.message') return found;
    if (found) continue;
    const [session, startedAt] = [
      textField(data, 'sessionId'),
      timeOf(fieldOf(data, 'startTime')) ?? timeOf(timestamp),
    ];
    if (type !== 'session.start' || session === null || startedAt === null) return null;
    found = { session, subagent: null, cwd: textField(fieldOf(data, 'context'), 'cwd'), startedAt, isFork: false };
  }
  return null;
}

export const transcripts: TranscriptFormat = { find, beside: () => [], head, rowReader };
