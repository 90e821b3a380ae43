import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export { version as VERSION } from '../../package.json';

/** A path inside the installed package. The same from the sources and from a bundle. */
export function packagePath(...parts: string[]): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...parts);
}
