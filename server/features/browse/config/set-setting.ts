import * as z from 'zod/mini';
import { withSetting } from '#features/review/changes/place-setting';
import { rewriteSettingsFile } from '#features/review/changes/settings-file';
import { standingConfigChanges } from '#memory/ledger/history';
import type { Workspace } from '#memory/workspace';
import { Config, configPaths, WORKSPACE_CONFIG, type ConfigFile } from '#memory/workspace/config';
import { parseConfig } from '#memory/workspace/config-reader';
import { readSettings } from '#memory/writer/target';
import { refuseSecrets } from '#memory/writer/writer';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { REDACTED } from '#platform/secrets';
import { didYouMean } from '#platform/spelling';
import { withoutDiff } from '#platform/text-diff';
import { sameData, textsIn, type Data } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import {
  settings,
  type SettingChange,
  type SettingInput,
  type SettingKey,
  type SettingReport,
  type SettingUndoInput,
} from '#shared/config';
import type { Diagnostic } from '#shared/diagnostics';
import type { AuditEntry } from '#shared/history';
import { isSettingKey, SETTING_ALIASES, SETTING_KEYS } from '#shared/settings';
import { settingReporter } from './config';

/** Pins and mutes from a fact's page are changes to the same file, and have their own way back. */
const OF_A_SETTING = /^(Set|Unset) /;

function requireKey(written: string): SettingKey {
  const key = SETTING_ALIASES.get(written) ?? written;
  if (isSettingKey(key)) return key;
  throw new CtxkitError('invalid', `There is no setting "${written}".`, {
    code: 'UNKNOWN_SETTING',
    hint: didYouMean(written, SETTING_KEYS) ?? '`ctxkit config` lists them.',
  });
}

function checkedValue(key: SettingKey, given: NonNullable<SettingInput['value']>): Data | undefined {
  refuseSecrets(textsIn(given));
  const written = key === 'auto_approve.sections' ? [given].flat() : given;
  return parseInput(z.partial(settings), { [key]: written })[key];
}

function newProblem(before: ConfigFile, after: ConfigFile): Diagnostic | undefined {
  return after.diagnostics.find(({ message }) => !before.diagnostics.some((known) => known.message === message));
}

function refuseIfOverruled(workspace: Workspace, { key, value, restriction }: SettingReport, wanted: Data): void {
  const holds = Array.isArray(wanted)
    ? textsIn(wanted).every((each) => textsIn(value).includes(each))
    : value === wanted;
  if (restriction === null || holds) return;
  throw new CtxkitError('forbidden', `${key} was not changed. ${restriction}`, {
    code: 'NOT_THE_REPOSITORYS',
    hint: `Your own config is ${configPaths(workspace.repository).global}.`,
  });
}

async function changeOf(
  workspace: Workspace,
  entry: AuditEntry | null,
  { key, agent }: { key: SettingKey; agent?: string },
): Promise<SettingChange> {
  const setting = settingReporter(workspace, await workspace.config(), agent)(key);
  return { id: entry?.id ?? null, path: WORKSPACE_CONFIG, diff: entry?.diff_content ?? '', setting };
}

/** Changes one setting in the repository's config. A value that would have no effect there is refused. */
export async function setSetting(workspace: Workspace, { agent, ...input }: SettingInput): Promise<SettingChange> {
  const key = requireKey(input.key);
  const value = input.value === null ? undefined : checkedValue(key, input.value);
  refuseSecrets(textsIn(agent));
  const { files } = await workspace.config();
  const reason = `${value === undefined ? 'Unset' : 'Set'} ${key}${agent === undefined ? '' : ` for ${agent}`}`;
  const entry = await rewriteSettingsFile(workspace, { ctx_path: WORKSPACE_CONFIG, reason }, (before) => {
    const text = spliceYaml(before, withSetting(readSettings(WORKSPACE_CONFIG, before), key, value, agent));
    const file = parseConfig(WORKSPACE_CONFIG, text);
    const problem = newProblem(parseConfig(WORKSPACE_CONFIG, before), file);
    if (problem?.severity === 'error') throw new CtxkitError('invalid', `${key} was not changed: ${problem.message}`);
    const report = settingReporter(workspace, new Config({ ...files, workspace: file }), agent);
    if (value !== undefined) refuseIfOverruled(workspace, report(key), value);
    return text;
  });
  return changeOf(workspace, entry, { key, agent });
}

function differences(before: ConfigFile, after: ConfigFile): { key: SettingKey; agent?: string }[] {
  const agents = unique([...before.agents, ...after.agents].map(({ name }) => name));
  return [undefined, ...agents].flatMap((agent) => {
    const [was, is] = [before, after].map((file) =>
      agent === undefined ? file : file.agents.find(({ name }) => name === agent),
    );
    return SETTING_KEYS.filter((key) => !sameData(was?.values[key], is?.values[key])).map((key) => ({ key, agent }));
  });
}

/** Puts back the lines that one change of a setting replaced. */
export async function undoSetting(workspace: Workspace, { id }: SettingUndoInput): Promise<SettingChange> {
  const change = standingConfigChanges(workspace.ledger, WORKSPACE_CONFIG).find(
    (each) => OF_A_SETTING.test(each.reason) && each.id === (id ?? each.id),
  );
  if (!change) throw new CtxkitError('not_found', 'There is no such change of a setting to undo.');
  const [, named = '', agent] = /^\S+ (\S+)(?: for (.+))?$/.exec(change.reason) ?? [];
  const key = requireKey(named);
  const undoing = { ctx_path: WORKSPACE_CONFIG, reason: `Undo: ${change.reason}`, undoes: change.id };
  const entry = await rewriteSettingsFile(workspace, undoing, (text) => {
    const earlier = change.diff_content.includes(REDACTED) ? null : withoutDiff(text, change.diff_content);
    const [now, then] = [parseConfig(WORKSPACE_CONFIG, text), parseConfig(WORKSPACE_CONFIG, earlier ?? text)];
    // Lines that were added under a group since would be left without it.
    if (earlier !== null && differences(now, then).every((each) => each.key === key)) return earlier;
    throw new CtxkitError(
      'conflict',
      `${WORKSPACE_CONFIG} has changed around ${key} since, so that cannot be undone.`,
      {
        code: 'CHANGED_SINCE',
        hint: 'Undo the later change first, or set it again.',
      },
    );
  });
  return changeOf(workspace, entry, { key, agent });
}
