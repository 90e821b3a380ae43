import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import { followMove, signInLink, startDaemon } from '#features/admin/daemon/control';
import type { Workspace } from '#memory/workspace';
import { parseInput } from '#platform/input';
import { packagePath } from '#platform/package';
import { findProgram } from '#platform/programs';
import { shellWord } from '#platform/text';
import { daemonOptions } from '#shared/server';
import type { Call } from './command';
import type { Outcome } from './output';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function addDashboardOptions(command: Command): Command {
  return command
    .option('--port <port>', 'port for a daemon that has to be started')
    .option('--no-open', 'only print the link');
}

function openBrowser(link: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  // The link is printed too, so a machine without a browser loses nothing.
  spawn(program, [...args, link], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

/** `npm start` runs from a clone, before anything is on PATH. */
function ownCommand(): string {
  return findProgram('ctxkit') ? 'ctxkit' : `node ${shellWord(packagePath('dist/ctxkit.cjs'))}`;
}

export async function openDashboard({ options }: Call, workspace: Workspace): Promise<Outcome & { json: object }> {
  followMove(workspace);
  const { started: _started, ...address } = await startDaemon(workspace, parseInput(daemonOptions, options));
  const link = signInLink(address, workspace.repository);
  if (options.open !== false && process.stdout.isTTY) openBrowser(link);
  return {
    json: { ...address, link, repo: workspace.repository.id },
    text: `Dashboard: ${link}\nThe daemon keeps running. \`${ownCommand()} daemon stop\` ends it.`,
  };
}
