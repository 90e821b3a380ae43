import { miseTaskAt, TASK_TABLES } from '#features/review/pull-request/declared-tasks';
import { at, listAt, pairsAt, textAt } from '#platform/loose-values';
import { childOf, lineageOf, nameOf } from '#platform/repo-path';
import { textsIn } from '#platform/yaml/data';
import { parseYamlTree, plainValue } from '#platform/yaml/tree';
import { BOOTSTRAP_LIMITS } from '#shared/limits/bootstrap';
import { justRecipes, makeTargets } from '../task-files';
import type { Command, Package } from './languages/language';
import type { Tree } from './tree';

const TASKS =
  'test build lint typecheck type-check check format fmt dev start generate gen codegen proto e2e docs vet migrate';
const TASK_ORDER = TASKS.split(' ');

/** Checks that CI runs directly. Its flags are the ones that a change has to pass with. */
const CHECKS: [name: string, pattern: RegExp][] = [
  ['test', /^((uv|poetry|pdm) run )?(go test|cargo (test|nextest run)|(python3? -m )?pytest)( |$)/],
  ['lint', /^((uv|poetry|pdm) run )?(cargo clippy|golangci-lint run|ruff check)( |$)/],
  ['typecheck', /^((uv|poetry|pdm) run )?(mypy|pyright)( |$)/],
];

/** Beside `test` itself, a `test:statusline` is one maintainer's shortcut. */
const USUAL_VARIANT = /^\w+[:_-](unit|integration|e2e|all|fix|check|types)$/;

const NEEDS_SERVICES =
  /(?<![a-z])(integration|e2e|end.to.end|acceptance|smoke|playwright|cypress|docker|podman|start-server-and-test|wait-on)(?![a-z])/i;
const LEFT_OUT =
  /\bnot \(?\w+( or \w+)*|--(ignore|exclude|skip|deselect|testPathIgnorePatterns)[\w-]*[= ]\S+|\bgrep -v \S+|!\w+/g;
const STARTS_SERVER = /\bdocker(-| )(compose|run)\b|[^&]& *$|\b(service|systemctl) .*start\b/m;
const PART_OF_SUITE = /\s(-p|--package|--test|--doc|-k|-run|-tags)[= ]|\.py\b|\s\.\/\w|\btests?\/\w/;

const PYTHON_RUNNERS = {
  'uv.lock': 'uv run ',
  'poetry.lock': 'poetry run ',
  'pdm.lock': 'pdm run ',
  'Pipfile.lock': 'pipenv run ',
};

function rankOf(name: string): number {
  return TASK_ORDER.indexOf(name.replace(/(?<!^type)[:_-].*/, ''));
}

/** Whether a script or a target is one that working on the code calls for. Publishing and watching are not. */
export function isTaskName(name: string): boolean {
  return (
    /^[\w:-]+$/.test(name) &&
    rankOf(name) !== -1 &&
    !/watch|publish|release|deploy|prod|clean|[:_-](ci|ui|debug|cov|coverage|tap|verbose|no-?colou?r)$/.test(name)
  );
}

/** What a Python tool is run through, by the lockfile that is in use. */
export function pythonRunner(tree: Tree, folder: string): string {
  const locked = ([lock]: [string, string]): boolean =>
    lineageOf(folder).some((above) => tree.has(childOf(above, lock)));
  return Object.entries(PYTHON_RUNNERS).find(locked)?.[1] ?? '';
}

function recipesOf(tree: Tree, folder: string): Command[] {
  const read = (pattern: RegExp): string =>
    tree.read(tree.filesIn(folder).find((path) => pattern.test(nameOf(path))) ?? '');
  const recipes = { just: justRecipes(read(/^\.?justfile$/i)), make: makeTargets(read(/^(GNUm|M|m)akefile$/)) };
  return Object.entries(recipes).flatMap(([runner, all]) =>
    all.map(({ name, required, body }): Command => {
      const words = [runner, name, ...required.map((parameter) => `<${parameter}>`)];
      return [name, words.join(' '), body];
    }),
  );
}

function tableTasksOf(tree: Tree, folder: string): Command[] {
  return TASK_TABLES.flatMap(({ prefixes: [prefix], manifests, entriesIn }) => {
    const path = tree.first(manifests.map((name) => childOf(folder, name))) ?? '';
    const runner = `${prefix === 'poe' ? pythonRunner(tree, folder) : ''}${prefix}`;
    const entries = tree.parse(path, path.replace(/.*\./, '').toUpperCase(), entriesIn) ?? [];
    return entries.map(([name, task]): Command => [name, `${runner} ${name}`, textsIn([task]).join('\n')]);
  });
}

function scriptFilesOf(tree: Tree, folder: string): Command[] {
  const scripts = ['script', 'scripts'].flatMap((home) =>
    tree
      .filesIn(childOf(folder, home))
      .map((path): Command => [nameOf(path).replace(/\.sh$/, ''), `./${home}/${nameOf(path)}`])
      .filter(([name]) => TASK_ORDER.includes(name)),
  );
  const inMise = (folder === '' ? tree.files : []).flatMap((path): Command[] => {
    const name = /^\.?mise/.test(path) ? miseTaskAt(path) : undefined;
    return name === undefined ? [] : [[name, `mise run ${name}`]];
  });
  return [...inMise, ...scripts];
}

/** Whether a suite seems to need a server, a browser or a container. A suite that it names only to leave out does not count. */
function needsServices(text: string): boolean {
  return NEEDS_SERVICES.test(text.replaceAll(LEFT_OUT, ' ').replaceAll(/(^|\s)#.*/gm, ''));
}

function checksInWorkflows(tree: Tree): Command[] {
  const steps = tree.filesIn('.github/workflows').flatMap((path) => {
    const workflow = plainValue(parseYamlTree(tree.read(path)).root);
    const jobs = at(workflow, 'defaults', 'run', 'working-directory') ? [] : pairsAt(workflow, 'jobs');
    return jobs.flatMap(([name, job]) => {
      const all = at(job, 'defaults', 'run', 'working-directory') ? [] : listAt(job, 'steps');
      const runs = all.flatMap((step) => textAt(step, 'run') ?? []);
      const startsServer = at(job, 'services') !== undefined || runs.some((run) => STARTS_SERVER.test(run));
      const isServed = startsServer || needsServices(`${nameOf(path)} ${name}`);
      return all.flatMap((step) =>
        at(step, 'working-directory') ? [] : [{ line: textAt(step, 'run') ?? '', isServed }],
      );
    });
  });
  const plain = steps.filter(({ line }) => !/[\n$|&;<>\\`]|--target|--no-run|cover/.test(line));
  const isWholeSuite = ({ line, isServed }: (typeof steps)[number]): boolean =>
    !isServed && !needsServices(line) && !PART_OF_SUITE.test(line.replaceAll(LEFT_OUT, ' '));
  return CHECKS.flatMap(([name, pattern]): Command[] => {
    const step = plain.find((each) => pattern.test(each.line) && (name !== 'test' || isWholeSuite(each)));
    return step ? [[name, step.line]] : [];
  });
}

/** `test` is what an agent runs after each change, so it goes to the suite that needs nothing else running. */
function withPlainTest(declared: Command[]): Command[] {
  const isServed = ([name, , runs = '']: Command): boolean => name === 'test' && needsServices(runs);
  const unit = declared.find(([name]) => /^test[:_-]unit$/.test(name));
  if (!declared.some(isServed)) return declared;
  return declared.map((each): Command => {
    if (each === unit) return ['test', each[1]];
    return isServed(each) ? [unit ? 'test:all' : 'test:integration', each[1]] : each;
  });
}

/** The commands to run in a folder. The project's own way to do a thing hides the toolchain's. */
export function commandsFor(tree: Tree, folder: string, packages: Package[], calledFor: Command[]): Command[] {
  // A task runner stands over the packages beside it, and often runs their scripts.
  const declared = [
    ...recipesOf(tree, folder),
    ...tableTasksOf(tree, folder),
    ...packages.flatMap(({ commands }) => commands),
    ...scriptFilesOf(tree, folder),
  ];
  const candidates = [
    ...withPlainTest(declared.filter(([name]) => isTaskName(name))),
    ...(folder === '' ? checksInWorkflows(tree) : []),
    ...packages.flatMap(({ defaults }) => defaults),
    ...calledFor,
  ];
  const meaningOf = (name: string): string =>
    name
      .replace(/^fmt\b/, 'format')
      .replace(/^(code)?gen$/, 'generate')
      .replace('type-check', 'typecheck')
      .replaceAll(/[_-]/g, ':');
  const isVariant = (name: string): boolean => !TASK_ORDER.includes(name);
  const hasPlainForm = (name: string): boolean =>
    candidates.some(([other]) =>
      isVariant(other) ? name.startsWith(`${other}-`) || name.startsWith(`${other}:`) : rankOf(other) === rankOf(name),
    );
  return candidates
    .filter(([name], index) => candidates.findIndex(([other]) => meaningOf(other) === meaningOf(name)) === index)
    .filter(([name]) => !isVariant(name) || USUAL_VARIANT.test(name) || !hasPlainForm(name))
    .sort(([a], [b]) => Number(isVariant(a)) - Number(isVariant(b)))
    .slice(0, BOOTSTRAP_LIMITS.draftedCommands)
    .sort(([a], [b]) => rankOf(a) - rankOf(b));
}
