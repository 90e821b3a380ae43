import { cpSync, existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withLock } from '#platform/process-lock';
import { Checkout } from './checkout';
import { scratchFolder } from './sandbox';

/** The demo that the built CLI makes, once in a run, for whichever test first asks. */
export function sharedDemo() {
  const home = join(tmpdir(), 'demo-home');
  return withLock({ path: `${home}.lock`, timeoutMs: 120_000, busy: 'The demo is still being made.' }, () => {
    if (!existsSync(join(home, 'path'))) {
      const maker = new Checkout(home, home);
      maker.write({ path: maker.json('demo', '--no-serve', '--reset').path });
    }
    return readFileSync(join(home, 'path'), 'utf8');
  });
}

/** A demo of the test's own. Making one takes seconds, so it is a copy. */
export async function copyOfDemo(folder = join(scratchFolder(), 'demo')) {
  cpSync(await sharedDemo(), folder, { recursive: true, verbatimSymlinks: true });
  // Git's index notes each file's inode and times, and would take every copy for a changed file.
  new Checkout(folder).git('update-index', '-q', '--refresh');
  return folder;
}
