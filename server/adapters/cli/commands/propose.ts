import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { hostSession } from '#features/observe/sessions/current';
import { propose } from '#features/review/changes/proposals/propose';
import { proposeUpdate } from '#features/review/drift/auto-update';
import { isRecord } from '#platform/collections';
import { parseInput } from '#platform/input';
import { proposeInput } from '#shared/proposals';
import { addCommand, daemonOption, sessionOf, textOption, type Call } from '../command';
import { readJsonInput } from '../json-input';
import type { Outcome } from '../output';
import { withProgress } from '../progress';
import { proposedOutcome } from '../proposal-output';

async function readOperations(source: string): Promise<unknown> {
  const parsed = await readJsonInput(
    source,
    'Give a list such as [{"op": "add", "section": "gotchas", "value": "…"}]. A rule file takes "heading" in place of "section".',
  );
  return isRecord(parsed) ? (parsed.operations ?? [parsed]) : parsed;
}

async function run(call: Call): Promise<Outcome> {
  const {
    args: [path = ''],
    options,
  } = call;
  const workspace = call.workspace();
  const source = textOption(call, 'ops');
  const operations = source === undefined ? undefined : await readOperations(source);
  const input = parseInput(proposeInput, {
    ...options,
    ctx_path: resolve(path),
    operations,
    author: options.agent,
    session: sessionOf(call) ?? hostSession(workspace),
  });
  if (source !== undefined) return proposedOutcome(await propose(workspace, input));
  const proposed = await withProgress((progress) => {
    progress('Checking facts against the code');
    return proposeUpdate(workspace, input);
  });
  return proposedOutcome(proposed);
}

export function register(program: Command): void {
  const description = {
    usage: 'propose <path>',
    summary: 'Propose changes to a .ctx or a rule file',
    example: 'ctxkit propose src/billing/.ctx --ops ops.json --reason "Retry five times"',
  };
  addCommand(program, description, run)
    .option('--ops <file>', 'operations as JSON, or - for standard input (default: from drift and the session)')
    .option('--title <text>', 'one line for the queue')
    .option('--reason <text>', 'why; it goes into the history')
    .option('--session <id>', 'the session that it comes from')
    .option('--agent <name>', 'its author, when the session names none')
    .addOption(new Option('--check-files').hideHelp())
    .addOption(daemonOption());
}
