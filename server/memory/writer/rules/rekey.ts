import { join } from 'node:path';
import { statOrNull } from '#platform/files';
import { isMap, memberOf, sameData, withMember, type Data, type DataMap } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import { CHECKS_FILE, EXPECTATIONS_FILE } from '../../catalog/named-facts';
import { WORKSPACE_CONFIG } from '../../workspace/config';
import type { Repository } from '../../workspace/repository';
import type { FileWrite } from '../journal';
import { readSettings, readTarget } from '../target';

/** The key that each has become. Null for a fact that was removed. */
export type Renames = Map<string, string | null>;

const NAMING_FILES = [CHECKS_FILE, WORKSPACE_CONFIG, EXPECTATIONS_FILE];
const PLAIN_KEY = /[\w./-]+#[a-z_]+\/[\w./-]*\w(?:~\d+)?(?![\w~])/g;

function renamed(data: Data, renames: Renames): Data {
  if (typeof data === 'string') return renames.get(data) ?? data;
  if (Array.isArray(data)) return data.map((item) => renamed(item, renames));
  if (!isMap(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [renames.get(key) ?? key, renamed(value, renames)]),
  );
}

/** Without the marks of removed facts, and with one for each fact. An expectation stays: failing is what it is for. */
function withoutRemoved(data: DataMap, renames: Renames): DataMap {
  const nextOf = (key: Data): Data => (typeof key === 'string' && renames.has(key) ? (renames.get(key) ?? null) : key);
  const stays = (key: Data, index: number, all: Data[]): boolean =>
    nextOf(key) === key ||
    (nextOf(key) !== null &&
      all.every((other, at) => nextOf(other) !== nextOf(key) || (other !== nextOf(other) && at <= index)));
  return ['pins', 'mutes', 'checks'].reduce((map, name) => {
    const value = memberOf(map, name);
    if (Array.isArray(value)) return withMember(map, name, value.filter(stays));
    if (!isMap(value)) return map;
    const kept = Object.keys(value).filter(stays);
    return withMember(map, name, Object.fromEntries(Object.entries(value).filter(([key]) => kept.includes(key))));
  }, data);
}

function rekeyed(path: string, text: string, renames: Renames): string {
  if (!NAMING_FILES.includes(path) || ![...renames.keys()].some((key) => text.includes(key))) return text;
  const data = readSettings(path, text);
  const kept = withoutRemoved(data, renames);
  const wanted = renamed(kept, renames);
  if (!isMap(wanted) || sameData(data, wanted)) return text;
  // Changed in the text first, so that each entry keeps its place, quotes and comments.
  const inPlace = spliceYaml(text, kept).replaceAll(PLAIN_KEY, (key) => {
    const next = renames.get(key);
    return next && next.match(PLAIN_KEY)?.[0] === next ? next : key;
  });
  return spliceYaml(inPlace, wanted);
}

/** The checks, pins, mutes and expectations, with their keys following the facts. `given` are edits to start from. */
export function rekeySettings(checkout: Repository, renames: Renames, given: FileWrite[]): FileWrite[] {
  const named = renames.size === 0 ? [] : NAMING_FILES.filter((path) => isFile(checkout, path));
  const others = named
    .filter((path) => !given.some(({ target }) => target.path === path))
    .map((path) => readTarget(checkout, path))
    .map((target) => ({ target, text: target.text }));
  return [...given, ...others]
    .map(({ target, text }) => ({ target, text: rekeyed(target.path, text, renames) }))
    .filter(({ target, text }) => text !== target.text);
}

function isFile({ root }: Repository, path: string): boolean {
  return statOrNull(join(root, path))?.isFile() === true;
}
