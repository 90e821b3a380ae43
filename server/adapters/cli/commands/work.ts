import { Option, type Command } from 'commander';
import { addCommand, addGroup, collect, type Description } from '../command';
import { addTrackerOptions } from '../tracker-options';
import { register as registerChecks } from './work-checks';

const AUTHOR = ['--author <name>', 'who you are in the tracker (default: $PM_AUTHOR or $BD_ACTOR)'] as const;

function addPack(group: Command, description: Description, isHandoff: boolean): void {
  const command = addCommand(group, description, async (call) => (await import('../run-work')).pack(call, isHandoff));
  addTrackerOptions(command)
    .option('--id <id>', 'an item to focus on; may be repeated', collect)
    .option('--ids <ids>', 'the same, comma-separated', collect)
    .option('--status <status>', 'only items with this status')
    .option('--state <status>', 'the same as --status')
    .option('--type <type>', 'only items of this type')
    .option('--kind <type>', 'the same as --type')
    .option('--tag <tag>', 'only items with this tag')
    .option('--changed [base]', 'items linked to files changed since the base (default: origin/HEAD, or main)')
    .option('--files <path>', 'items linked to this path, from the root; may be repeated', collect)
    .option('--include-closed', 'select closed and canceled items too')
    .option('--limit <count>', `most focus items (default: ${isHandoff ? 12 : 25})`)
    .option('--neighborhood-depth <hops>', 'how far to follow relations, up to 5 (default: 1)')
    .option('--without-neighborhood', 'leave out related items')
    .option('--max-items <count>', 'most focus items and neighbors together; long items lose detail')
    .option('--token-budget <bytes>', 'most bytes to print')
    .option('--format <format>', `markdown, json, agent or compact (default: ${isHandoff ? 'agent' : 'markdown'})`)
    .option('--section <name>', 'only this section; may be repeated', collect)
    .option('--include-body', 'add whole descriptions and bodies')
    .option('--include-deps', 'add what each focus item depends on, and what depends on it')
    .option('--recent <count>', 'lines of recent activity in a handoff (default: 5)')
    .option('--compress', 'no blank lines, and JSON on one line')
    .option('--explain', 'say which items would be served and why, and record nothing')
    .option('--preview', 'record nothing')
    .option('--output <file>', 'write to this file')
    .option('--session <id>', 'the session to record it in (default: $CTXKIT_SESSION_ID)')
    .option(...AUTHOR);
}

export function register(program: Command): void {
  const example = 'ctxkit work handoff --id shop-41';
  const group = addGroup(program, { usage: 'work', summary: 'Context from a pm or Beads tracker', example });
  const pack = {
    usage: 'pack',
    summary: 'Print work items with their neighborhood, and keep a receipt',
    example: 'ctxkit work pack --id shop-41 --include-deps',
  };
  addPack(group, pack, false);
  addPack(group, { usage: 'handoff', summary: 'Print what another agent needs to take over', example }, true);
  const since = {
    usage: 'since',
    summary: 'Print ranked changes since a time or a cursor, as JSON',
    example: 'ctxkit work since --from 2026-03-01T09:00:00Z',
  };
  addTrackerOptions(addCommand(group, since, async (call) => (await import('../run-work')).since(call)))
    .option('--from <time>', 'an ISO time with its zone, or days back such as 7d')
    .option('--cursor <cursor>', 'go on from an earlier answer')
    .option('--token-budget <bytes>', 'most bytes to print, at least 512 (default: 4000)')
    .addOption(new Option('--format <format>').choices(['json']).hideHelp())
    .option(...AUTHOR);
  const addChecks: (group: Command) => void = registerChecks;
  addChecks(group);
}
