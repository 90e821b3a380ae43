import type { Command } from 'commander';
import { showConfig } from '#features/browse/config/config';
import { isInForce } from '#features/review/changes/auto-approve';
import { describeProblem } from '#memory/problems';
import { parseInput } from '#platform/input';
import { configQuery, settingInput, settingUndoInput, type SettingChange } from '#shared/config';
import { addCommand, addGroup, type Call } from '../command';
import { table, type Outcome } from '../output';

async function show({ options, workspace }: Call): Promise<Outcome> {
  const report = await showConfig(workspace(), parseInput(configQuery, options));
  const rows = report.settings.map(({ key, layer, value }) => [key, layer, JSON.stringify(value)]);
  return {
    json: report,
    text: table([['SETTING', 'SET BY', 'VALUE'], ...rows]),
    warnings: [
      ...report.problems.map(describeProblem),
      ...report.auto_approve.flatMap(({ standing, message }) =>
        isInForce(standing) ? [] : `auto_approve: ${message}`,
      ),
    ],
  };
}

function outcomeOf(change: SettingChange): Outcome {
  const { key, value, layer } = change.setting;
  const state = `${key} is ${JSON.stringify(value)} (${layer}).`;
  return { json: change, text: change.id === null ? `Nothing to change: ${state}` : `${change.diff}\n${state}` };
}

async function set({ options, args: [key, ...values], workspace }: Call): Promise<Outcome> {
  const value = values.length > 1 ? values : (values[0] ?? null);
  const { setSetting } = await import('#features/browse/config/set-setting');
  return outcomeOf(await setSetting(workspace(), parseInput(settingInput, { agent: options.agent, key, value })));
}

async function undo({ args: [id], workspace }: Call): Promise<Outcome> {
  const { undoSetting } = await import('#features/browse/config/set-setting');
  return outcomeOf(await undoSetting(workspace(), parseInput(settingUndoInput, { id })));
}

export function register(program: Command): void {
  const group = addGroup(program, {
    usage: 'config',
    summary: "Show the settings, or change one in the repository's config",
    example: 'ctxkit config --agent claude',
  });
  const add = (usage: string, summary: string, example: string, run: (call: Call) => Promise<Outcome>): Command =>
    addCommand(group, { usage, summary, example: `ctxkit config ${example}`, isDefault: usage === 'show' }, run);
  add('show', 'Show each setting and the layer that set it', '--agent claude', show).option(
    '--agent <name>',
    'as this agent sees it',
  );
  for (const command of [
    add('set <key> <values...>', 'Change a setting; a list takes several values', 'set budget 2000', set),
    add('unset <key>', "Take a setting out of the repository's config", 'unset budget', set),
  ]) {
    command.option('--agent <name>', 'for this agent only');
  }
  add('undo [id]', 'Take back the latest change of a setting, or the one with this id', 'undo', undo);
}
