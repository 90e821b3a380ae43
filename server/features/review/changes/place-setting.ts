import { isMap, memberOf, withMember, type Data, type DataMap } from '#platform/yaml/data';
import type { SettingKey } from '#shared/config';
import { SETTING_ALIASES, SETTING_KEYS } from '#shared/settings';

// A file may write a setting nested, dotted, partly both, or under another of its names. An edit keeps to what is there.

const NAMES = [...SETTING_KEYS, ...SETTING_ALIASES.keys()];

/** The keys that lead to a value, outermost first. */
type Place = string[];

function isGroup(name: string): boolean {
  return NAMES.some((known) => known.startsWith(`${name}.`));
}

/** In the order of the file, so the last is the one that counts. */
function placesOf(map: DataMap, key: SettingKey, above: Place = []): Place[] {
  return Object.entries(map).flatMap(([field, value]) => {
    const place = [...above, field];
    const name = place.join('.');
    if (isMap(value) && isGroup(name)) return placesOf(value, key, place);
    return (SETTING_ALIASES.get(name) ?? name) === key ? [place] : [];
  });
}

/** Nested, unless a value stands where a group would have to. Null when a group has the name itself. */
function newPlace(map: Data | undefined, names: string[]): Place | null {
  for (let taken = names.length - 1; taken > 0; taken--) {
    const field = names.slice(0, taken).join('.');
    const group = memberOf(map, field);
    if (!isMap(group)) continue;
    const rest = newPlace(group, names.slice(taken));
    return rest && [field, ...rest];
  }
  if ((memberOf(map, names[0] ?? '') ?? null) === null) return names;
  return names.length > 1 ? [names.join('.')] : null;
}

/** Taking a value out takes with it the groups that it leaves empty. */
function withValue(map: DataMap, [field = '', ...rest]: Place, value: Data | undefined): DataMap {
  if (rest.length === 0) return withMember(map, field, value);
  const before = memberOf(map, field);
  const group = withValue(isMap(before) ? before : {}, rest, value);
  return withMember(map, field, Object.keys(group).length > 0 ? group : undefined);
}

function inProfile(profile: DataMap, key: SettingKey, value: Data | undefined): DataMap {
  const places = placesOf(profile, key);
  if (value === undefined) return places.reduce((map, place) => withValue(map, place, undefined), profile);
  const names = [key, ...[...SETTING_ALIASES].flatMap(([alias, meant]) => (meant === key ? alias : []))];
  const free = names.map((name) => newPlace(profile, name.split('.'))).find((place) => place !== null);
  return withValue(profile, places.at(-1) ?? free ?? [key], value);
}

/** What a config's data says of a setting, outside the agents' profiles. */
export function settingIn(data: DataMap, key: SettingKey): Data | undefined {
  return placesOf(data, key).at(-1)?.reduce<Data | undefined>(memberOf, data);
}

/** A config's data with one setting changed, or taken out by `undefined`. */
export function withSetting(data: DataMap, key: SettingKey, value: Data | undefined, agent?: string): DataMap {
  if (agent === undefined) return inProfile(data, key, value);
  const agents = memberOf(data, 'agents');
  const name = Object.keys(isMap(agents) ? agents : {}).find((each) => each.toLowerCase() === agent.toLowerCase());
  const before = memberOf(agents, name ?? agent);
  if (value === undefined && !isMap(before)) return data;
  const profile = inProfile(isMap(before) ? before : {}, key, value);
  return withValue(data, ['agents', name ?? agent], Object.keys(profile).length > 0 ? profile : undefined);
}
