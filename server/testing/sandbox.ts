import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const GIT_SETTINGS = fileURLToPath(new URL('git', import.meta.url));

const pending: (() => unknown)[] = [];

/** Runs after the test, latest first. */
export function afterTest(step: () => unknown) {
  pending.push(step);
}

export async function cleanUp() {
  for (const step of pending.splice(0).reverse()) await step();
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ctxkit-test-')));
  afterTest(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Keeps the developer's own home, git config and session out of a test. */
export function isolatedEnvironment(home: string) {
  return {
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    CTXKIT_HOME: join(home, '.ctxl'),
    CTXKIT_SESSION_ID: '',
    PM_CONTEXT_SESSION: '',
    GIT_CONFIG_SYSTEM: join(GIT_SETTINGS, 'config'),
    GIT_TEMPLATE_DIR: join(GIT_SETTINGS, 'template'),
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };
}
