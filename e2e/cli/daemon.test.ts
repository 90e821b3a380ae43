import { spawn } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkout } from '#testing/checkout';
import { afterTest } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

function shop(files = {}) {
  const repo = new Checkout().init({ ...SHOP, ...files });
  afterTest(() => repo.run(['daemon', 'stop']));
  return repo;
}

const get = (url: string, path: string, token = '') =>
  fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });

test('it starts on loopback, gives the same pack as the CLI, and stops', async () => {
  const repo = shop();
  expect(repo.run(['daemon', 'status']).status).toBe(1);
  const { url, token, pid } = repo.json('daemon', 'start', '--port', '0');
  expect(url).toMatch(/^http:\/\/127.0.0.1:\d+$/);
  expect(repo.json('daemon', 'status')).toMatchObject({ running: true, pid });
  expect(await (await get(url, '/context-pack/preview?request=invoices', token)).json()).toEqual(
    repo.json('inject', '--request', 'invoices', '--preview'),
  );
  expect((await fetch(`${url}/receipts`)).headers.get('content-security-policy')).toContain("default-src 'none'");
  expect([repo.json('daemon', 'stop').stopped, repo.json('daemon', 'stop').stopped]).toEqual([true, false]);
});

test('a daemon from before this install is replaced, at the same address', async () => {
  const repo = shop();
  const old = repo.json('daemon', 'start', '--port', '0');
  expect(repo.json('dashboard').pid).toBe(old.pid);
  utimesSync(join(repo.home, '.ctxl/daemon.json'), 1, 1);
  const { pid, url } = repo.json('dashboard');
  expect([pid === old.pid, url]).toEqual([false, old.url]);
  expect((await get(url, '/facts', old.token)).status).toBe(200);
  expect(repo.json('dashboard').pid).toBe(pid);
});

test('--no-auth drops only the token', async () => {
  const { url } = shop().json('daemon', 'start', '--port', '0', '--no-auth');
  expect((await fetch(`${url}/api/v1/facts`)).status).toBe(200);
  expect((await fetch(`${url}/api/v1/facts`, { headers: { origin: 'http://site.example' } })).status).toBe(403);
});

test('daemon.auto_start starts it with the first pack', () => {
  const repo = shop({ '.ctxl/config.yaml': 'daemon: {auto_start: true, port: 0}\n' });
  repo.json('inject', '--request', 'invoices');
  expect(repo.json('daemon', 'status').running).toBe(true);
});

test('after a crash, 30 starts at once leave one daemon, and no other process is signalled', async () => {
  const repo = shop();
  const crashed = repo.json('daemon', 'start', '--port', '0');
  process.kill(crashed.pid, 'SIGKILL');
  await expect.poll(() => repo.run(['daemon', 'status']).status).toBe(1);

  const bystander = spawn('sleep', ['200']);
  afterTest(() => bystander.kill());
  const leaveStaleFile = () =>
    writeFileSync(join(repo.home, '.ctxl/daemon.json'), JSON.stringify({ ...crashed, pid: bystander.pid }));
  leaveStaleFile();
  expect(repo.json('daemon', 'stop').stopped).toBe(false);
  leaveStaleFile();
  const runs = await Promise.all(
    Array.from({ length: 30 }, () => repo.start(['daemon', 'start', '--port', '0', '--json'])),
  );
  const daemons = runs.map(({ stdout }) => JSON.parse(stdout));
  expect(daemons.filter(({ started }) => started)).toHaveLength(1);
  expect(new Set(daemons.map(({ pid }) => pid))).toEqual(new Set([repo.json('daemon', 'status').pid]));
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test('two users who prefer one port get their own daemons, and neither can read the other', async () => {
  const first = shop().json('daemon', 'start', '--port', '0');
  const { port } = new URL(first.url);
  const other = shop({ '.ctxl/config.yaml': `daemon: {port: ${port}}\n` });
  expect(other.run(['daemon', 'start', '--port', port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`port ${port} is in use`),
  });
  const second = other.json('daemon', 'start');
  expect(second.url).not.toBe(first.url);
  expect((await get(first.url, '/facts', second.token)).status).toBe(401);
  expect((await get(second.url, '/facts', second.token)).status).toBe(200);
});
