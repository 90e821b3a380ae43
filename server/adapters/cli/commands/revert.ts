import { resolve } from 'node:path';
import type { Command } from 'commander';
import { hostSession } from '#features/observe/sessions/current';
import { revert } from '#features/review/changes/history/contents';
import { parseInput } from '#platform/input';
import { revertInput } from '#shared/history';
import { addCommand, sessionOf, type Call } from '../command';
import type { Outcome } from '../output';
import { proposedOutcome } from '../proposal-output';

async function run(call: Call): Promise<Outcome> {
  const {
    args: [path = '', revision],
    options,
  } = call;
  const workspace = call.workspace();
  const input = parseInput(revertInput, {
    ...options,
    path: resolve(path),
    revision,
    session: sessionOf(call) ?? hostSession(workspace),
  });
  return proposedOutcome(await revert(workspace, input));
}

export function register(program: Command): void {
  const description = {
    usage: 'revert <ctx-path> <revision>',
    summary: 'Propose going back to a revision or a commit',
    example: 'ctxkit revert src/auth/.ctx 3',
  };
  addCommand(program, description, run)
    .option('--before', 'go back to just before that revision')
    .option('--reason <text>', 'why; it goes into the history')
    .option('--session <id>', 'the session that it comes from');
}
