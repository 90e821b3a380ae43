import { parse as parseToml } from 'smol-toml';
import { allFiles, pathsNamed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { isNeverRead } from '#memory/private-files';
import { readInside } from '#platform/files';
import { pairsAt } from '#platform/loose-values';
import { nameOf } from '#platform/repo-path';
import { parseYamlTree, plainValue } from '#platform/yaml/tree';
import { LIMITS } from '#shared/limits';
import { RUNNERS } from '../drift/scripts';

interface TaskSource {
  /** The ways to run one of its tasks, up to the task's name. */
  prefixes: string[];
  manifests: string[];
  tasksIn: (text: string) => string[] | null;
}

const NODE_RUNNERS = ['npm run', 'pnpm run', 'yarn run', 'bun run'];
const PREFIXES = [...NODE_RUNNERS, 'make', 'just'];

/** A runner whose manifest has a table of tasks, each with what it runs. */
interface TaskTable extends Omit<TaskSource, 'tasksIn'> {
  /** It throws on a manifest that does not parse. */
  entriesIn: (text: string) => [name: string, task: unknown][];
}

function inToml(prefix: string, manifests: string[], ...keys: string[]): TaskTable {
  return { prefixes: [prefix], manifests, entriesIn: (text) => pairsAt(parseToml(text), ...keys) };
}

/** JSON is YAML too. */
function inYaml(prefixes: string[], manifests: string[], key: string): TaskTable {
  return { prefixes, manifests, entriesIn: (text) => pairsAt(plainValue(parseYamlTree(text).root), key) };
}

export const TASK_TABLES = [
  inToml('mise run', ['mise.toml', '.mise.toml'], 'tasks'),
  inToml('poe', ['pyproject.toml'], 'tool', 'poe', 'tasks'),
  inToml('pdm run', ['pyproject.toml'], 'tool', 'pdm', 'scripts'),
  inYaml(['task'], ['Taskfile.yml', 'Taskfile.yaml'], 'tasks'),
  inYaml(['deno task'], ['deno.json'], 'tasks'),
  inYaml(['composer run', 'composer'], ['composer.json'], 'scripts'),
];

const SOURCES: TaskSource[] = [
  ...RUNNERS.map(({ programs, manifests, scriptsIn }) => ({
    prefixes: PREFIXES.filter((prefix) => programs.test(prefix.replace(/ .*/, ''))),
    manifests,
    tasksIn: scriptsIn,
  })),
  ...TASK_TABLES.map((table) => ({ ...table, tasksIn: (text: string) => table.entriesIn(text).map(([name]) => name) })),
];

export const TASK_PREFIXES = SOURCES.flatMap(({ prefixes }) => prefixes);

const MANIFESTS = new Set(SOURCES.flatMap(({ manifests }) => manifests));
const MISE_FILE = /(?:^|\/)(?:\.?mise-tasks|\.?mise\/tasks)\/(.+?)(?:\/_default|\.sh)?$/;
const CHECKING_SCRIPT =
  /^(scripts?|bin|ci|tools|hack)\/(run[_-])?(tests?|lint|check|build|verify|ci)([_-][\w-]+)?(\.sh)?$/;

/** The task that mise runs this file as, if any. */
export function miseTaskAt(path: string): string | undefined {
  return MISE_FILE.exec(path)?.[1]?.replaceAll('/', ':');
}

export function declaresTasks(path: string): boolean {
  return MANIFESTS.has(nameOf(path)) || MISE_FILE.test(path) || CHECKING_SCRIPT.test(path);
}

function tasksOf(root: string, path: string, { tasksIn }: TaskSource): string[] {
  const bytes = readInside(root, path, LIMITS.sourceBytes);
  try {
    return 'code' in bytes ? [] : (tasksIn(bytes.toString()) ?? []);
  } catch {
    // A runner cannot have run a task from a manifest that does not parse.
    return [];
  }
}

/** The commands that the project's manifests and task runners declare. Nothing is run to find them. */
export function declaredTasks({ catalog, repository, survey }: Memory): string[] {
  const inManifests = SOURCES.flatMap((source) =>
    pathsNamed(catalog, source.manifests)
      .filter((path) => !isNeverRead(repository.root, survey.neverRead, path))
      .flatMap((path) => tasksOf(repository.root, path, source))
      .filter((name) => /^\w[\w:./-]*$/.test(name))
      .flatMap((name) => source.prefixes.map((prefix) => `${prefix} ${name}`)),
  );
  const inFiles = allFiles(catalog).flatMap((path) => {
    const task = miseTaskAt(path);
    if (task !== undefined) return `mise run ${task}`;
    return CHECKING_SCRIPT.test(path) ? `./${path}` : [];
  });
  return [...inManifests, ...inFiles];
}
