import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A path in the user's own folder: global config, known repositories and the daemon's files. */
export function homePath(...parts: string[]): string {
  return join(resolve(process.env.CTXKIT_HOME || join(homedir(), '.ctxl')), ...parts);
}
