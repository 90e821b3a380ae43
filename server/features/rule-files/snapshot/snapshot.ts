import { CtxkitError } from '#platform/errors';
import { joinInside } from '#platform/repo-path';
import { redactKeepingLines } from '#platform/secrets';
import type { SnapshotInput, SnapshotResult, SnapshotSignals } from '#shared/snapshot';
import { instructionsPart } from './agents/select';
import { commandsPart } from './commands';
import { assemble, toJsonLine } from './document';
import { folderLister } from './folders';
import { gitParts } from './git-state';
import { locate } from './locate';
import { findNested } from './nested';
import type { Part } from './part';
import { neverReadAt } from '../never-read';
import { entryFilesPart, overviewPart, readEntryFiles, readRootFile, type RootFile } from './root-files';
import { treePart } from './tree';

function checkedSignals({ focus, path = '' }: SnapshotSignals): SnapshotSignals {
  const inside = joinInside('', path);
  if (inside !== null) return { focus, path: inside };
  throw new CtxkitError('invalid', 'The path must be relative to the repository’s root, and stay inside it.', {
    code: 'OUTSIDE_REPOSITORY',
  });
}

/**
 * The same input gives the same bytes. It opens no database and writes nothing.
 * Files are screened before they are cut and hashed, so the limits and hashes are those of what is shown.
 */
export async function takeSnapshot(folder: string, input: SnapshotInput): Promise<SnapshotResult> {
  const screenFile = (file: RootFile): RootFile => ({ ...file, text: redactKeepingLines(file.text) });
  const screenPart = (part: Part): Part => ({ ...part, body: redactKeepingLines(part.body) });
  const signals = checkedSignals(input);
  const location = await locate(folder, input.format === 'markdown');
  const { root } = location;
  const isNeverRead = neverReadAt(root);
  const read = (name: string): RootFile => readRootFile(root, name, isNeverRead(name));
  const { state, commits } = await gitParts(root);
  const { part: instructions, outline } = instructionsPart(screenFile(read('AGENTS.md')), signals);
  const entryFiles = readEntryFiles(read);
  const list = folderLister(root);
  const sections = [
    screenPart(state),
    instructions,
    overviewPart(screenFile(read('README.md'))),
    screenPart(commandsPart(entryFiles)),
    entryFilesPart(entryFiles.map(screenFile)),
    screenPart(commits),
    treePart(list),
  ];
  const { document, parts } = assemble(location, sections, findNested(list), input.format === 'json-compact');
  const text = input.format === 'markdown' ? document.context : toJsonLine(document);
  return { text, document, parts, outline, context_receipt: null };
}
