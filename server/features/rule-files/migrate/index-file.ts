import { lstatSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { withSetting } from '#features/review/changes/place-setting';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { parseConfig } from '#memory/workspace/config-reader';
import type { Repository } from '#memory/workspace/repository';
import { readBounded, writeAtomically } from '#platform/files';
import { decodeText } from '#platform/text';
import { dataOf, isMap, memberOf, type Data, type DataMap } from '#platform/yaml/data';
import { renderDocument } from '#platform/yaml/render';
import { parseYamlTree } from '#platform/yaml/tree';
import type { SettingKey } from '#shared/config';
import { BOOTSTRAP_LIMITS } from '#shared/limits/bootstrap';
import type { Migration } from '#shared/migrate';
import { CATEGORIES } from '#shared/vocabulary';

// ctxl's second version kept its index in a file named `.ctxl`, where the config needs a folder.

const STAGING = '.ctxl.migrating';
const KEPT_NAME = 'ctxl-index.yaml';

const SETTINGS: [inIndex: string, setting: SettingKey][] = [
  ['defaults.budget.total', 'budget'],
  ['defaults.scoring.locality_weight', 'scoring.locality_weight'],
  ['defaults.scoring.tag_match_weight', 'scoring.tags_weight'],
  ['defaults.scoring.recency_weight', 'scoring.recency_weight'],
  ...CATEGORIES.map((name): [string, SettingKey] => [`defaults.budget.${name}`, `index.category_budgets.${name}`]),
  ['policies.auto_update', 'auto_update.enabled'],
  ['policies.staleness_threshold_days', 'auto_update.staleness_threshold'],
];

function readIndex(path: string): Data {
  const decoded = decodeText(readBounded(path, BOOTSTRAP_LIMITS.migratedIndexBytes));
  const tree = 'code' in decoded ? null : parseYamlTree(decoded.text);
  return tree && !tree.refusal ? dataOf(tree.root) : null;
}

function configFrom(index: Data, notes: string[]): DataMap {
  return SETTINGS.reduce((config: DataMap, [from, setting]) => {
    const value = from.split('.').reduce<Data | undefined>(memberOf, index);
    if (value === undefined) return config;
    const alone = renderDocument(withSetting({}, setting, value));
    if (parseConfig(WORKSPACE_CONFIG, alone).diagnostics.length === 0) return withSetting(config, setting, value);
    notes.push(`.ctxl: ${from} is not a valid ${setting}, so it was not carried over.`);
    return config;
  }, {});
}

/** Turns the file into a folder that holds it, byte for byte, beside a config with its settings. */
export function migrateIndexFile({ root }: Repository, isDryRun: boolean, notes: string[]): Migration['index'] {
  const [path, staging] = [join(root, '.ctxl'), join(root, STAGING)];
  const kept = join(staging, KEPT_NAME);
  const [found, staged] = [path, staging].map((each) => lstatSync(each, { throwIfNoEntry: false }));
  const wasInterrupted = !found && staged?.isDirectory() === true;
  if (!found?.isFile() && !wasInterrupted) return null;
  const index = readIndex(wasInterrupted ? kept : path);
  if (!isMap(index)) notes.push('.ctxl cannot be read as an index, so no settings were carried over.');
  const config = configFrom(index, notes);
  const hasSettings = Object.keys(config).length > 0;
  if (!isDryRun) {
    if (!staged?.isDirectory()) mkdirSync(staging);
    if (hasSettings) writeAtomically(join(staging, 'config.yaml'), renderDocument(config));
    if (!wasInterrupted) renameSync(path, kept);
    renameSync(staging, path);
  }
  return { kept_as: `.ctxl/${KEPT_NAME}`, config: hasSettings ? WORKSPACE_CONFIG : null };
}
