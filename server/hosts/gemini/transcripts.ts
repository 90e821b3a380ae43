import { basename, dirname, join } from 'node:path';
import { listOrEmpty, readTextOrNull } from '#platform/files';
import { sha256 } from '#platform/ids';
import { relativeInside } from '#platform/repo-path';
import { folderFrom } from '../host';
import { textField } from '../payload';
import { filesUnder, headRows } from '../transcripts/files';
import type { Candidate, Head, TranscriptFormat } from '../transcripts/reader';
import { timeOf } from '../transcripts/rows';
import { rowReader } from './transcript-rows';

const TRANSCRIPT = /\.jsonl?$/;

/** Newer versions write down the folder that a project's files belong to. Older ones name them by its hash. */
function folderOfProject(project: string, hash: string | null, roots: string[]): string | null {
  return (
    readTextOrNull(join(project, '.project_root'))?.trim() || (roots.find((root) => sha256(root) === hash) ?? null)
  );
}

function projectsFolder(): string {
  return join(folderFrom('GEMINI_CLI_HOME'), '.gemini', 'tmp');
}

function folders(): string[] {
  return listOrEmpty(projectsFolder()).flatMap((name) => folderOfProject(join(projectsFolder(), name), null, []) ?? []);
}

function find(roots: string[]): Candidate[] {
  const projects = projectsFolder();
  return listOrEmpty(projects).flatMap((name) => {
    const folder = folderOfProject(join(projects, name), name, roots);
    if (folder === null || roots.every((root) => relativeInside(root, folder) === null)) return [];
    return filesUnder(join(projects, name, 'chats'), TRANSCRIPT).map((path) => ({ path, isExpected: true }));
  });
}

function head(path: string, roots: string[]): Head | null {
  const [first] = headRows(path);
  const [id, startedAt] = [textField(first, 'sessionId'), timeOf(first?.startTime)];
  if (id === null || startedAt === null) return null;
  // A subagent's file lies in a folder that is named after its parent.
  const isSubagent = first?.kind === 'subagent' && basename(dirname(path)) !== 'chats';
  const chats = isSubagent ? dirname(dirname(path)) : dirname(path);
  const cwd = folderOfProject(dirname(chats), textField(first, 'projectHash'), roots);
  const session = isSubagent ? basename(dirname(path)) : id;
  return { session, subagent: isSubagent ? id : null, cwd, startedAt, isFork: false };
}

export const transcripts: TranscriptFormat = {
  find,
  folders,
  beside: ({ path, session }) => filesUnder(join(dirname(path), basename(session)), TRANSCRIPT),
  head,
  rowReader,
};
