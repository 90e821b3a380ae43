import { fileURLToPath } from 'node:url';
import { parseObject } from '#platform/json-text';
import { fieldOf, textField } from '../payload';
import { tailOf } from '../transcripts/tail';

/** The item of a command that printed little lies within this, so a long session is not read for each call. */
const NEAR_BYTES = 2 ** 16;

export function folderIn(cwd: string | null): string | undefined {
  return cwd?.startsWith('file:///') ? fileURLToPath(cwd) : (cwd ?? undefined);
}

function itemIn(lines: string[], id: string): unknown {
  return lines
    .filter((line) => line.includes('"CommandExecution"') && line.includes(id))
    .map((line) => fieldOf(parseObject(line)?.payload, 'item'))
    .findLast((item) => textField(item, 'id') === id);
}

/** A hook is told neither how a command ended nor where it ran, but by then the transcript has both. */
export function commandEnd(transcript: string, id: string): { exitCode: number | null; folder: string | undefined } {
  const near = tailOf(transcript, NEAR_BYTES);
  const item = itemIn(near.lines, id) ?? (near.isWhole ? undefined : itemIn(tailOf(transcript).lines, id));
  const exitCode = fieldOf(item, 'exit_code');
  return { exitCode: typeof exitCode === 'number' ? exitCode : null, folder: folderIn(textField(item, 'cwd')) };
}
