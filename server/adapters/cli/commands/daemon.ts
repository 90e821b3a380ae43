import type { Command } from 'commander';
import { daemonStatus, predatesInstall, startDaemon, stopDaemon } from '#features/admin/daemon/control';
import { parseInput } from '#platform/input';
import { daemonOptions } from '#shared/server';
import { addCommand, addGroup, daemonOption, type Call } from '../command';
import type { Outcome } from '../output';

async function start({ options, workspace }: Call): Promise<Outcome> {
  const asked = parseInput(daemonOptions, options);
  const daemon = await startDaemon(workspace(), asked);
  const differs =
    (daemon.token !== null) !== asked.auth || (Boolean(asked.port) && !daemon.url.endsWith(`:${asked.port}`));
  return {
    json: daemon,
    text: `${daemon.started ? 'Started' : 'Already running'} at ${daemon.url} (pid ${daemon.pid}).`,
    warnings: differs ? ['the running daemon has other settings; `ctxkit daemon stop` first to change them'] : [],
  };
}

async function stop(): Promise<Outcome> {
  const stopped = await stopDaemon();
  return { json: { stopped: stopped !== null }, text: stopped ? `Stopped (pid ${stopped.pid}).` : 'Not running.' };
}

async function status(): Promise<Outcome> {
  const daemon = await daemonStatus();
  const age = predatesInstall() ? ' It is from before an upgrade: `ctxkit daemon start` replaces it.' : '';
  const text = daemon ? `Running at ${daemon.url} (pid ${daemon.pid}).${age}` : 'Not running.';
  return { json: { running: daemon !== null, ...daemon }, text, failed: daemon === null };
}

export function register(program: Command): void {
  const daemon = addGroup(program, {
    usage: 'daemon',
    summary: 'Run the HTTP API and the dashboard in the background',
    example: 'ctxkit daemon start',
  });
  addCommand(
    daemon,
    { usage: 'start', summary: 'Start it, unless it is running', example: 'ctxkit daemon start --port 7420' },
    start,
  )
    .option('--port <port>', '0 picks a free one (default: 7419, or a free one when that is taken)')
    .option('--no-auth', 'ask for no token; only for a machine with one user');
  addCommand(daemon, { usage: 'stop', summary: 'Stop it', example: 'ctxkit daemon stop' }, stop);
  addCommand(
    daemon,
    {
      usage: 'status',
      summary: 'Show its address; exit 1 when it is not running',
      example: 'ctxkit daemon status --json',
    },
    status,
  ).addOption(daemonOption());
}
