import { resolve } from 'node:path';
import type { Command } from 'commander';
import { hostSession } from '#features/observe/sessions/current';
import { remember } from '#features/review/changes/proposals/remember';
import { parseInput } from '#platform/input';
import { rememberInput } from '#shared/learned';
import { addCommand, collect, sessionOf, type Call } from '../command';
import type { Outcome } from '../output';
import { proposedOutcome } from '../proposal-output';

async function run(call: Call): Promise<Outcome> {
  const { args, options } = call;
  const workspace = call.workspace();
  const input = parseInput(rememberInput, {
    ...options,
    text: args[0],
    files: options.file,
    author: options.agent,
    session: sessionOf(call) ?? hostSession(workspace),
  });
  const files = input.files.map((file) => resolve(file));
  return proposedOutcome(
    await remember(workspace, { ...input, files, path: input.path && resolve(input.path) }, resolve('.')),
  );
}

export function register(program: Command): void {
  const description = {
    usage: 'remember <text>',
    summary: 'Propose one fact, for the nearest .ctx or rule file',
    example: 'ctxkit remember "Webhooks arrive out of order." --path src/billing',
  };
  addCommand(program, description, run)
    .option('--path <path>', 'the file that gets it, or its folder (default: the nearest to the session’s work)')
    .option('--heading <text>', 'in a rule file, the heading that it goes under (default: the one that fits)')
    .option('--replaces <fact>', 'the id or words of the fact that it corrects')
    .option('--file <path>', 'a file that it is about; may be repeated', collect)
    .option('--reason <text>', 'why it is worth keeping')
    .option('--session <id>', 'the session that learnt it')
    .option('--agent <name>', 'its author, when the session names none');
}
