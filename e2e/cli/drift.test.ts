import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Checkout } from '#testing/checkout';
import { SHOP } from '#testing/shop';

function hook(repo: Checkout, name: string, fields: object = {}, env: Record<string, string> = {}) {
  const input = JSON.stringify({ session_id: 'one', cwd: repo.root, hook_event_name: name, ...fields });
  return repo.run(['hook', 'claude'], { input, env });
}

/** A git that notes each call and then does as asked. */
function countingGit() {
  const bin = new Checkout();
  bin.write({ git: `#!/bin/sh\necho >> '${bin.path('calls')}'\nPATH='${process.env.PATH}' exec git "$@"\n` });
  chmodSync(bin.path('git'), 0o755);
  const calls = () => (existsSync(bin.path('calls')) ? readFileSync(bin.path('calls')).length : 0);
  return { env: { PATH: `${bin.root}${delimiter}${process.env.PATH}` }, calls };
}

test('drift exits 1 on a broken reference, and with --strict on any finding; propose corrects it', () => {
  const repo = new Checkout().init({ 'a.ts': 'a' });
  repo.commit('Note', { '.ctx': `key_files:\n  - path: a.ts\n    verified_at: "${repo.git('rev-parse', 'HEAD')}"\n` });
  expect(repo.run(['drift', '--strict'])).toMatchObject({
    status: 0,
    stdout: '1 fact in 1 source: no drift.\n',
    stderr: '',
  });
  repo.commit('Change', { 'a.ts': 'b' });
  expect([repo.run(['drift']).status, repo.run(['drift', '--strict']).status]).toEqual([0, 1]);
  repo.git('mv', 'a.ts', 'b.ts');
  expect(repo.run(['drift', '.ctx'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('.ctx:2: file_renamed: a.ts was renamed to b.ts.\n'),
  });
  expect(repo.json('propose', '.ctx').diff).toContain('+  - path: b.ts');
});

test('a rule file is mended by a proposal, and a dismissed finding no longer fails the check', () => {
  const repo = new Checkout().init({ 'a.ts': 'a', 'b.ts': 'b', 'AGENTS.md': '- `a.ts` counts.\n- Sum with `b.ts`.\n' });
  repo.git('rm', '--quiet', 'a.ts', 'b.ts');
  expect(repo.run(['drift']).stdout).toContain('`ctxkit propose AGENTS.md` proposes');
  repo.json('apply', repo.json('propose', 'AGENTS.md').id);
  expect(repo.read('AGENTS.md')).toBe('- Sum with `b.ts`.\n');
  const [{ id }] = JSON.parse(repo.run(['drift', '--json']).stdout).results[0].stale_entries;
  repo.json('drift', '--dismiss', id);
  expect(repo.run(['drift'])).toMatchObject({ status: 0, stdout: '1 fact in 1 source: no drift, 1 dismissed.\n' });
  repo.json('drift', '--restore', id);
  expect(repo.run(['drift']).status).toBe(1);
});

test("the end of an agent's turn says nothing to the host, and a proposal follows", async () => {
  const repo = new Checkout().init(SHOP);
  repo.json('drift');
  hook(repo, 'SessionStart', { source: 'startup' });
  repo.git('mv', 'src/billing/invoice.ts', 'src/billing/bill.ts');
  expect(hook(repo, 'Stop')).toMatchObject({ status: 0, stdout: '' });
  await expect
    .poll(() => repo.json('proposals').proposals, { timeout: 20_000, interval: 300 })
    .toMatchObject([{ ctx_path: 'src/billing/.ctx', session_id: 'one' }]);
});

test('git is called a few times however many facts there are, and never for a prompt when nothing moved', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `m${n}`);
  const repo = new Checkout().init(Object.fromEntries(names.map((name) => [`${name}/a.ts`, name])));
  const entry = `key_files:\n  - { path: a.ts, why: Sorts parcels., verified_at: "${repo.git('rev-parse', 'HEAD')}" }\n`;
  repo.commit(
    'Note',
    Object.fromEntries(
      names.flatMap((name) => [
        [`${name}/.ctx`, entry],
        [`${name}/a.ts`, `${name}!`],
      ]),
    ),
  );
  // A file as new as the last look at it is not trusted to be unchanged.
  await sleep(50);
  // Opening a session asks git once for its person's name.
  hook(repo, 'SessionStart', { source: 'startup' });
  const { env, calls } = countingGit();
  expect(repo.run(['drift'], { env }).stdout).toContain('40 to verify again');
  const afterDrift = calls();
  expect(afterDrift).toBeLessThan(15);
  expect(hook(repo, 'UserPromptSubmit', { prompt: 'sort parcels' }, env).stdout).toContain(
    'file changed since verified',
  );
  expect(calls()).toBe(afterDrift);
});
