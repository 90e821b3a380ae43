import { basename, join } from 'node:path';
import { listOrEmpty } from '#platform/files';
import { folderFrom } from '../host';
import { textField } from '../payload';
import { filesUnder, headRows } from '../transcripts/files';
import type { Candidate, Head, TranscriptFormat } from '../transcripts/reader';
import { timeOf } from '../transcripts/rows';
import { rowReader } from './transcript-rows';

const TRANSCRIPT = /\.jsonl$/;
const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
/** A longer name is cut here, and given a hash. */
const NAME_CHARACTERS = 200;

function projectsFolder(): string {
  return join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'projects');
}

/** A folder's name cannot be turned back into a path, so it only narrows the search. */
function find(roots: string[]): Candidate[] {
  const projects = projectsFolder();
  const own = roots.map((root) => root.replaceAll(/[^A-Za-z0-9]/g, '-').slice(0, NAME_CHARACTERS));
  return listOrEmpty(projects)
    .filter((name) => own.some((start) => `${name}-`.startsWith(`${start}-`)))
    .flatMap((name) =>
      filesUnder(join(projects, name), TRANSCRIPT).map((path) => ({ path, isExpected: own.includes(name) })),
    );
}

/** It reads up to the model's first reply, which tells whether the session is a fork. */
function head(path: string): Head | null {
  const name = basename(path, '.jsonl');
  let [found, cwd, startedAt]: [Pick<Head, 'session' | 'subagent'> | null, string | null, string | null] = [
    null,
    null,
    null,
  ];
  for (const row of headRows(path)) {
    const session = textField(row, 'sessionId');
    if ('payload' in row || 'projectHash' in row) return null;
    if (session === null || (row.type !== 'user' && row.type !== 'assistant')) continue;
    const subagent = row.isSidechain === true && !SESSION_ID.test(name) ? (textField(row, 'agentId') ?? name) : null;
    // The first rows may still bear the id of the session that this one was cleared or forked from.
    found ??= { session: SESSION_ID.test(name) ? name : session, subagent };
    cwd ??= textField(row, 'cwd');
    startedAt ??= timeOf(row.timestamp);
    if (row.type !== 'assistant' || startedAt === null) continue;
    return { ...found, cwd, startedAt, isFork: (textField(row, 'requestSessionId') ?? session) !== found.session };
  }
  return found && startedAt !== null ? { ...found, cwd, startedAt, isFork: false } : null;
}

function folders(): string[] {
  return listOrEmpty(projectsFolder()).flatMap((name) => {
    for (const file of listOrEmpty(join(projectsFolder(), name)).filter((each) => TRANSCRIPT.test(each))) {
      try {
        const cwd = head(join(projectsFolder(), name, file))?.cwd;
        if (cwd) return cwd;
      } catch {
        // Its neighbours tell the same.
      }
    }
    return [];
  });
}

const EDIT = Buffer.from('"newString":"');
const ORIGINAL = Buffer.from('"originalFile":"');
const NEXT_FIELD = Buffer.from('","');
const AFTER_ORIGINAL = '","structuredPatch":';
const SHORT_LINE_BYTES = 4000;

/** Each edit's result holds the whole file as it was, which makes a third of all bytes. No text can hold a bare quote. */
function shorten(line: Buffer): Buffer {
  const edit = line.length > SHORT_LINE_BYTES ? line.indexOf(EDIT) : -1;
  const start = edit === -1 ? -1 : line.indexOf(ORIGINAL, edit);
  const end = start === -1 ? -1 : line.indexOf(NEXT_FIELD, start + ORIGINAL.length);
  if (end === -1 || line.toString('latin1', end, end + AFTER_ORIGINAL.length) !== AFTER_ORIGINAL) return line;
  return Buffer.concat([line.subarray(0, start + ORIGINAL.length), line.subarray(end)]);
}

export const transcripts: TranscriptFormat = {
  find,
  folders,
  beside: ({ path }) => filesUnder(path.replace(TRANSCRIPT, ''), TRANSCRIPT),
  head,
  shorten,
  rowReader,
};
