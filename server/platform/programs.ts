import { delimiter, join } from 'node:path';
import { statOrNull } from './files';

/** Windows runs a file by its ending. The one without an ending that npm puts beside it is for other shells. */
function fileNamesOf(name: string): string[] {
  if (process.platform !== 'win32') return [name];
  const endings = (process.env.PATHEXT || '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  return endings.some((ending) => name.toLowerCase().endsWith(ending))
    ? [name]
    : endings.map((ending) => `${name}${ending}`);
}

export function isRunnable(path: string): boolean {
  const stats = statOrNull(path);
  return stats?.isFile() === true && (process.platform === 'win32' || (stats.mode & 0o111) !== 0);
}

/** Where an agent would find the program. The folder that npx adds for one run does not count. */
export function findProgram(name: string): string | null {
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder && !/[\\/]_npx[\\/]/.test(folder));
  return folders.flatMap((folder) => fileNamesOf(name).map((file) => join(folder, file))).find(isRunnable) ?? null;
}

export const PUT_ON_PATH = 'Install the ctxkit package with `npm install --global`, so that agents find it on PATH.';

export const MCP_PROGRAM = 'ctxkit-mcp';
