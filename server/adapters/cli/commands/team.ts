import { createInterface } from 'node:readline';
import { Option, type Command } from 'commander';
import { joinTeam, termsOfJoining } from '#features/admin/team/join';
import type { Attendance } from '#features/admin/team/network';
import { teamStatusOf } from '#features/admin/team/status';
import { leaveTeam, syncTeam } from '#features/admin/team/sync';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { plural, stripControls } from '#platform/text';
import { joinQuery, type JoinTerms, type SyncResult, type TeamStatus } from '#shared/team';
import { addCommand, addGroup, type Call } from '../command';
import { table, type Outcome } from '../output';

const PIPE_WAIT_MS = 1000;

function attendance(): Attendance {
  return process.stdin.isTTY && process.stderr.isTTY ? 'terminal' : 'script';
}

function describeTerms({ person, sessions, readers, shared, never_shared, when }: JoinTerms): string {
  const list = (items: string[]): string => items.map((item) => `  - ${item}`).join('\n');
  return [
    `Joining shares ${plural(sessions, 'session')} on record, and those to come, under the name ${person}.`,
    `Who can read it: ${readers}`,
    `Shared:\n${list(shared)}`,
    `Never shared:\n${list(never_shared)}`,
    `When: ${when}`,
  ].join('\n\n');
}

/** A pipe that stays open with nothing in it, as under an agent, is a no. */
async function agrees(): Promise<boolean> {
  process.stderr.write('Join? [y/N] ');
  const lines = createInterface({ input: process.stdin, terminal: false });
  const patience = process.stdin.isTTY ? undefined : setTimeout(() => lines.close(), PIPE_WAIT_MS);
  const { value } = await lines[Symbol.asyncIterator]().next();
  clearTimeout(patience);
  process.stdin.destroy();
  if (!process.stdin.isTTY) process.stderr.write('\n');
  return /^y(es)?$/i.test(String(value).trim());
}

function warningsOf({ members }: TeamStatus): string[] {
  return members.flatMap(({ id, person, problem }) =>
    problem === null ? [] : `The data of ${person === null ? id : `${person} (${id})`} was skipped. ${problem}`,
  );
}

function synced(result: SyncResult, opening = ''): Outcome {
  const { state, members, fetched, pushed, held_back } = result;
  const read =
    members.length === 0
      ? 'There is no other member yet.'
      : `${fetched} of ${plural(members.length, 'other member')} had changed.`;
  const sent = pushed ? 'Your changes were pushed.' : 'Nothing was pushed.';
  const held =
    held_back.length > 0 ? ` ${plural(held_back.length, 'proposal')} did not travel: see \`ctxkit team status\`.` : '';
  const text = state === 'alone' ? 'You have left the team.' : `${opening}${read} ${sent}${held}`;
  return { json: result, text, warnings: warningsOf(result) };
}

async function join({ args: [written], options, workspace: open }: Call): Promise<Outcome> {
  const [workspace, { remote }] = [open(), parseInput(joinQuery, { remote: written })];
  const terms = await termsOfJoining(workspace, remote);
  process[options.json ? 'stderr' : 'stdout'].write(`${stripControls(describeTerms(terms))}\n\n`);
  if (!options.yes && !(await agrees())) {
    throw new CtxkitError('invalid', 'You have not joined, and nothing was shared.', {
      code: 'NOT_AGREED',
      hint: 'Answer y, or give --yes, to join.',
    });
  }
  return synced(await joinTeam(workspace, { remote, url: terms.url }, attendance()), 'You have joined. ');
}

async function sync({ args: [written], options, workspace }: Call): Promise<Outcome> {
  const { remote } = parseInput(joinQuery, { remote: written });
  const manner = options.unattended ? 'unattended' : attendance();
  return synced(await syncTeam(workspace(), { attendance: manner, isReadOnly: options.readOnly === true, remote }));
}

function status({ workspace }: Call): Outcome {
  const team = teamStatusOf(workspace());
  const { state, remote, ref, person, synced_at, error, members, held_back } = team;
  const standing = {
    alone: 'This clone has not joined a team, and shares nothing. `ctxkit team join` shows what it would share.',
    reading: `This clone reads ${remote}, and shares nothing.`,
    joined: `This clone shares with ${remote}${person === null ? '' : ` as ${person}`}, in ${ref}.`,
    leaving: `This clone shares no more, but ${ref} may still be on ${remote}. The next sync removes it.`,
  };
  const rows = members.map((member) => [member.person ?? '-', member.id, member.shared_at ?? '-']);
  const lines = [
    standing[state],
    state !== 'alone' && `Last sync: ${synced_at ?? 'never'}.`,
    error !== null && `The last try failed. ${error}`,
    rows.length > 0 && `\n${table([['PERSON', 'CLONE', 'LAST SHARED'], ...rows])}`,
    held_back.length > 0 && `\n${table(held_back.map(({ id, reason }) => [id, reason]))}`,
  ];
  return { json: team, text: lines.filter(Boolean).join('\n'), warnings: warningsOf(team) };
}

async function leave({ workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const { ref, remote } = teamStatusOf(workspace);
  const json = await leaveTeam(workspace, attendance());
  const own = ref === null ? 'This clone had not joined a team.' : `You have left, and ${ref} is gone from ${remote}.`;
  const late =
    json.state === 'leaving'
      ? '\nA push that was cut off may still arrive. Run `ctxkit team leave` again in five minutes, or let a later sync remove it.'
      : '';
  return { json, text: `${own} This clone keeps nothing that teammates shared.${late}` };
}

export function register(program: Command): void {
  const summary = 'Share outcomes and proposals through the git remote';
  const group = addGroup(program, { usage: 'team', summary, example: 'ctxkit team join' });
  const add = (
    usage: string,
    text: string,
    example: string,
    run: (call: Call) => Promise<Outcome> | Outcome,
  ): Command =>
    addCommand(group, { usage, summary: text, example: `ctxkit team ${example}`, isDefault: usage === 'status' }, run);
  add('status', 'Show the members and the last sync', 'status', status);
  add('join [remote]', 'Show what would be shared, ask, and then sync', 'join origin', join).option(
    '--yes',
    'agree without being asked',
  );
  add('sync [remote]', 'Fetch and push what has changed', 'sync --read-only', sync)
    .option('--read-only', 'only fetch, which needs no joining')
    .addOption(new Option('--unattended').hideHelp());
  add('leave', 'Remove this clone’s data from the remote, and teammates’ from this clone', 'leave', leave);
}
