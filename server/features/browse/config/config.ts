import * as z from 'zod/mini';
import { listAutoApprovals, policyFor, settingsOf } from '#features/review/changes/auto-approve';
import { describeProblem } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { Config, configPaths } from '#memory/workspace/config';
import { isRecord, unique } from '#platform/collections';
import { sameData } from '#platform/yaml/data';
import {
  settings as schemas,
  type ConfigCheck,
  type ConfigCheckInput,
  type ConfigQuery,
  type ConfigReport,
  type SettingKey,
  type SettingReport,
} from '#shared/config';
import { ADDITIVE_KEYS, SETTING_KEYS, SETTINGS } from '#shared/settings';
import { MODES } from '#shared/vocabulary';

function setNested(target: Record<string, unknown>, [name = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0) {
    target[name] = value;
    return;
  }
  const existing = target[name];
  const group = isRecord(existing) ? existing : {};
  target[name] = group;
  setNested(group, rest, value);
}

function choicesOf(key: SettingKey): string[] {
  const schema = schemas.shape[key];
  if (key === 'scoring.mode') return [...MODES];
  if (schema instanceof z.ZodMiniEnum) return schema.options;
  return typeof SETTINGS[key][0] === 'boolean' ? ['true', 'false'] : [];
}

function restrictionOf(key: SettingKey): string | null {
  if (key.startsWith('retention.')) return 'A repository can lengthen it, and only your own config can shorten it.';
  return key === 'auto_approve.all' || key === 'auto_approve.sections'
    ? 'A repository can turn it off, and only you can turn it on: in your own config, or with `ctxkit auto-approve allow`.'
    : null;
}

/** Returns a function that says what a setting is with these config files, and why. */
export function settingReporter(
  workspace: Workspace,
  everyones: Config,
  agent: string | undefined,
): (key: SettingKey) => SettingReport {
  const config = everyones.for(agent);
  const inForce = settingsOf(policyFor(workspace, config, agent), config);
  const own = new Config({ ...config.files, workspace: null }, agent);
  const file = config.files.workspace;
  const written =
    agent === undefined ? file : file?.agents.find(({ name }) => name.toLowerCase() === agent.toLowerCase());
  return (key) => {
    const additive = ADDITIVE_KEYS.find((name) => name === key);
    const [fallback, description] = SETTINGS[key];
    const value = inForce[key] ?? (additive ? config.all(additive) : config.get(key));
    // A value that the repository only asks for is not the one in force.
    const isOverruled = key in inForce && !sameData(value, config.get(key)) && sameData(value, own.get(key));
    return {
      key,
      value,
      default: fallback,
      layer: (isOverruled ? own : config).layerOf(key),
      description,
      in_repository: written?.values[key] ?? null,
      choices: choicesOf(key),
      restriction: restrictionOf(key),
    };
  };
}

/** Each setting in force, and the layer that set it. */
export async function showConfig(workspace: Workspace, { agent }: ConfigQuery): Promise<ConfigReport> {
  const config = await workspace.config();
  const settings = SETTING_KEYS.map(settingReporter(workspace, config, agent));
  const effective: Record<string, unknown> = {};
  for (const { key, value } of settings) setNested(effective, key.split('.'), value);
  const files = [config.files.workspace, config.files.global].filter((file) => file !== null);
  return {
    effective_config: effective,
    sources: files.map(({ path }) => path),
    global_path: configPaths(workspace.repository).global,
    settings,
    agents: unique(files.flatMap(({ agents }) => agents.map(({ name }) => name))).sort(),
    problems: config.diagnostics,
    auto_approve: await listAutoApprovals(workspace),
  };
}

/** Checks a config in either dialect without saving it. */
export async function checkConfig({ config }: ConfigCheckInput): Promise<ConfigCheck> {
  const { parseConfig } = await import('#memory/workspace/config-reader');
  const isText = typeof config === 'string';
  const { diagnostics } = parseConfig('config.yaml', isText ? config : JSON.stringify(config));
  const messages = (severity: string): string[] =>
    diagnostics
      .filter((problem) => problem.severity === severity)
      .map((problem) => (isText ? describeProblem(problem) : problem.message));
  return { valid: messages('error').length === 0, errors: messages('error'), warnings: messages('warning') };
}
