import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileGlob } from '#platform/globs';
import { DRIFT_LIMITS } from '#shared/limits/drift';
import { makeRepo } from '#testing/repo';
import { unstagedMoves } from './unstaged';

test('only files that have left the disk are moves, however many others there are', async () => {
  const twins = Array.from({ length: DRIFT_LIMITS.unstagedFiles + 1 }, (_, n) => [`a/${n}.ts`, 'same\n']);
  const repo = makeRepo({ ...Object.fromEntries(twins), 'z/[id] old.ts': 'same\n', 'z/gone.ts': 'other\n' });
  expect(await unstagedMoves(repo.root, [])).toEqual([]);
  renameSync(repo.path('z/[id] old.ts'), repo.path('z/new.ts'));
  rmSync(repo.path('z/gone.ts'));
  expect(await unstagedMoves(repo.root, [])).toEqual([
    ['z/[id] old.ts', 'z/new.ts'],
    ['z/gone.ts', null],
  ]);
});

test('a link to a file under never_read is not compared', async () => {
  const repo = makeRepo({ 'old.ts': 'same\n', 'private/a.ts': 'same\n' }).link('new.ts', 'private/a.ts');
  rmSync(repo.path('old.ts'));
  expect(await unstagedMoves(repo.root, [])).toEqual([['old.ts', 'new.ts']]);
  expect(await unstagedMoves(repo.root, compileGlob('', 'private/'))).toEqual([['old.ts', null]]);
});
