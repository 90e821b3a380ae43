import type { Command } from 'commander';
import {
  expandConflictId,
  listConflicts,
  resolveConflict,
  showConflict,
} from '#features/review/changes/conflicts/conflicts';
import { checkoutsFor } from '#features/review/changes/origin';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { parseInput } from '#platform/input';
import { conflictsQuery, resolveInput, type ConflictDetail } from '#shared/conflicts';
import { addCommand, addGroup, collect, type Call } from '../command';
import { table, type Outcome } from '../output';
import { askForResolution, describeConflict } from '../resolve-prompt';

async function list({ options, workspace }: Call): Promise<Outcome> {
  const found = await listConflicts(workspace(), parseInput(conflictsQuery, options));
  const rows = found.conflicts.map(({ id, status, ctx_path, section, key, sides }) => [
    id,
    status,
    ctx_path,
    [section, key].filter(Boolean).join('/') || '-',
    sides.map(({ author }) => author).join(', '),
  ]);
  return {
    json: found,
    text: rows.length > 0 ? table([['CONFLICT', 'STATUS', 'FILE', 'ENTRY', 'SIDES'], ...rows]) : 'No conflicts.',
  };
}

function howToResolve({ id, status, kind, overlaps }: ConflictDetail): string {
  if (status !== 'active') return '';
  const merging = overlaps > 0 ? '--accept NUMBER or --text TEXT' : '--strategy three-way-merge';
  const choices = kind === 'opposite' ? '--accept NUMBER, --text TEXT or --strategy keep-both' : merging;
  return `\n\n\`ctxkit conflicts resolve ${id}\` asks how to settle it, or takes ${choices}.`;
}

async function show({ args: [written = ''], workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const conflict = await showConflict(workspace, await expandConflictId(workspace, written));
  return { json: conflict, text: `${describeConflict(conflict)}${howToResolve(conflict)}` };
}

/** The files that changed may be in other folders than the one where the command was typed. */
function whatIsLeft(workspace: Workspace, { kind, sides }: ConflictDetail): string {
  const roots = checkoutsFor(workspace, sides).map(({ root }) => root);
  const place = roots.every((root) => root === workspace.repository.root) ? '' : ` in ${roots.join(' and ')}`;
  return kind === 'git' ? `The file is staged${place}, so git can go on.` : `Commit the file${place}.`;
}

async function resolve({ args: [written = ''], options, workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const id = await expandConflictId(workspace, written);
  let input = parseInput(resolveInput, { ...options, picks: options.pick });
  const isUndecided = [input.strategy, input.accept, input.picks, input.text].every((choice) => choice === undefined);
  if (isUndecided && process.stdin.isTTY && process.stderr.isTTY && options.json !== true) {
    const shown = await showConflict(workspace, id);
    if (shown.status === 'active')
      input = { ...input, ...(await askForResolution(shown, process.stdin, process.stderr)), version: shown.version };
  }
  const conflict = await resolveConflict(workspace, id, input);
  const lines = [
    `Resolved ${id} in ${conflict.ctx_path}.`,
    conflict.resolution?.result,
    ...unique(conflict.sides.map(({ branch_note }) => branch_note)),
    conflict.revision_id !== null && whatIsLeft(workspace, conflict),
  ];
  return { json: conflict, text: lines.filter(Boolean).join('\n') };
}

export function register(program: Command): void {
  const example = 'ctxkit conflicts list --status all';
  const id = 'conflict_7d41c0b95e2a68f3';
  const conflicts = addGroup(program, { usage: 'conflicts', summary: 'List and resolve conflicts', example });
  addCommand(
    conflicts,
    { usage: 'list', summary: 'List conflicts, and .ctx files that git left unmerged', example, isDefault: true },
    list,
  )
    .option('--status <status>', 'active (default), resolved or all')
    .option('--limit <count>', 'most conflicts (default: 50)');
  addCommand(
    conflicts,
    { usage: 'show <id>', summary: 'Show the base, each side and their merge', example: `ctxkit conflicts show ${id}` },
    show,
  );
  addCommand(
    conflicts,
    {
      usage: 'resolve <id>',
      summary: 'Resolve a conflict; on a terminal it asks how',
      example: `ctxkit conflicts resolve ${id} --strategy three-way-merge --accept codex`,
    },
    resolve,
  )
    .option('--strategy <name>', 'three-way-merge, accept, reject, keep-both, manual or last-write-wins')
    .option('--accept <side>', 'its number, author, branch, session or id; with three-way-merge it wins the overlaps')
    .option('--pick <side>', 'the side for the next overlap; may be repeated', collect)
    .option('--text <text>', 'the result, typed')
    .option('--copies', 'also change the same line in other hosts’ rule files')
    .option('--unlock', 'allow changes to a locked entry');
}
