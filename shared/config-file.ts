import * as z from 'zod/mini';
import { settings } from './config';
import { flag } from './fields';
import { isSettingKey, SETTING_ALIASES, SETTING_KEYS, SETTINGS, SETTINGS_WITHOUT_EFFECT } from './settings';

const NAMES = [...SETTING_KEYS, ...SETTING_ALIASES.keys(), ...SETTINGS_WITHOUT_EFFECT];

function valueOf(name: string): z.ZodMiniType {
  const key = SETTING_ALIASES.get(name) ?? name;
  if (!isSettingKey(key)) return z.number().check(z.describe('A setting of ctxl’s that has no effect in ctxkit.'));
  const [fallback, meaning] = SETTINGS[key];
  const description = key === name ? meaning : `Another name for ${key}. ${meaning}`;
  // As a JSON Schema, a flag would take any text.
  const schema = settings.shape[key] === flag ? z.boolean() : settings.shape[key];
  return z.nullable(schema).check(z.meta({ description, default: fallback }));
}

/** A name can be both a setting and a group, as `budget` is. A dotted key may stand for a nested one. */
function groupAt(prefix: string): Record<string, z.ZodMiniType> {
  const below = NAMES.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const keys = new Set([...below.map((name) => name.replace(/\..*/, '')), ...below]);
  const fields = [...keys].map((key): [string, z.ZodMiniType] => {
    const name = `${prefix}${key}`;
    const children = groupAt(`${name}.`);
    if (Object.keys(children).length === 0) return [key, z.optional(valueOf(name))];
    const group = z.strictObject(children);
    return [key, NAMES.includes(name) ? z.optional(z.union([valueOf(name), group])) : z.nullish(group)];
  });
  return Object.fromEntries(fields);
}

const profile = z.strictObject(groupAt(''));

export const configFile = z
  .extend(profile, {
    $schema: z.optional(z.string()),
    version: z.optional(z.unknown()),
    agents: z.nullish(z.record(z.string(), z.nullable(profile))).check(z.describe('Settings for each agent, by name.')),
  })
  .check(z.meta({ title: 'ctxkit config' }));
