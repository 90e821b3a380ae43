import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MEMORY = '/dev/shm';
const ROOM_NEEDED = 2 * 2 ** 30;

/** Null where memory is short, as in most containers, or where the hooks and scripts that tests write could not run. */
function folderInMemory() {
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    if (bavail * bsize < ROOM_NEEDED) return null;
    const folder = mkdtempSync(join(MEMORY, 'ctxkit-'));
    writeFileSync(join(folder, 'probe'), '#!/bin/sh\n', { mode: 0o755 });
    if (spawnSync(join(folder, 'probe')).status === 0) return folder;
    rmSync(folder, { recursive: true });
  } catch {
    // Only Linux has it.
  }
  return null;
}

/**
 * Vitest and Playwright call this before their workers start, and what it returns at the end. It gives the run one
 * temporary folder. That is in memory if possible, since each test would otherwise wait for the disk a dozen times.
 */
export default function makeScratchRoot() {
  const root = (!process.env.TMPDIR && folderInMemory()) || mkdtempSync(join(tmpdir(), 'ctxkit-'));
  process.env.TMPDIR = root;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
