import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Checkout } from '#testing/checkout';

const MS_IN_TICK = 10;

/** Milliseconds of CPU and of the clock. CPU time counts child processes, and other load on the machine barely moves it. */
export function timed(repo: Checkout, args: string[], expected: string, input?: string): [cpu: number, clock: number] {
  const script = 'TIMEFORMAT="%3U %3S %3R"; time "$@"';
  const options = { cwd: repo.root, env: repo.env, input, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', process.execPath, ...args], options);
  if (status !== 0 || !stdout.includes(expected)) throw new Error(`${args.join(' ')} went wrong: ${stdout}${stderr}`);
  const [user = 0, system = 0, real = 0] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return [1000 * (user + system), 1000 * real];
}

/** A process's CPU time, and that of the git processes that it has waited for. */
export function cpuOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * MS_IN_TICK, 0);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
