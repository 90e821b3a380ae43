import { parse as parseToml } from 'smol-toml';
import { unique } from '#platform/collections';
import { at, listAt, pairsAt, textAt } from '#platform/loose-values';
import { childOf, folderOf, isWithin, joinInside, lineageOf, nameOf } from '#platform/repo-path';
import { textsIn } from '#platform/yaml/data';
import { commentSummary } from '../prose';
import { pythonRunner } from '../tasks';
import { isAside, type Tree } from '../tree';
import {
  captures,
  importedNames,
  type Command,
  type EntryPoint,
  type Language,
  type Package,
  type Use,
} from './language';

const DOCSTRING = /^(?:#.*\n|\n)*r?("""|''')([^]{0,5000}?)\1/;

/** Where imports start: the usual places, and any folder that holds a package without being one. */
function rootsOf(tree: Tree, folder: string): string[] {
  const holders = tree
    .named(/^__init__\.py$/)
    .filter((path) => isWithin(path, folder) && !isAside(path))
    .map((path) => folderOf(folderOf(path)))
    .filter((holder) => !tree.has(childOf(holder, '__init__.py')));
  return unique([folder, childOf(folder, 'src'), childOf(folder, 'lib'), ...holders]);
}

function resolveModule(tree: Tree, roots: (string | null)[], dotted: string): string | undefined {
  const paths = roots.map((root) => (root === null ? null : joinInside(root, dotted.replaceAll('.', '/') || '.')));
  return tree.first(paths.flatMap((path) => (path === null ? [] : [`${path}.py`, childOf(path, '__init__.py')])));
}

function requiresPytest(tree: Tree, folder: string, project: unknown): boolean {
  const lists = tree.filesIn(folder).filter((path) => /requirements.*\.txt$/.test(nameOf(path)));
  return [
    ...textsIn([at(project, 'project', 'optional-dependencies'), at(project, 'dependency-groups')]),
    ...lists.flatMap((path) => tree.read(path).split('\n')),
  ].some((requirement) => normalName(requirement) === 'pytest');
}

/** Discovery enters only folders that are packages, and cannot run tests that are written for pytest. */
function suitsUnittest(tree: Tree, folder: string): boolean {
  const texts = ['test', 'tests']
    .filter((name) => tree.has(childOf(folder, `${name}/__init__.py`)))
    .flatMap((name) => tree.filesIn(childOf(folder, name)))
    .filter((path) => path.endsWith('.py'))
    .map((path) => tree.read(path));
  const has = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  return has(/\bTestCase\)/) && !has(/^(import pytest|from pytest|def test_)/m);
}

/** A tool gets a command only where the project configures it or, for tests, shows that it is the one in use. */
function commandsOf(tree: Tree, folder: string, project: unknown): Command[] {
  const has = (name: string): boolean => tree.has(childOf(folder, name));
  const settings = `${tree.readIn(folder, 'setup.cfg')}\n${tree.readIn(folder, 'tox.ini')}`;
  const uses = (tool: string, ...files: string[]): boolean =>
    at(project, 'tool', tool) !== undefined ||
    new RegExp(`^\\[(tool:)?${tool}\\]`, 'm').test(settings) ||
    files.some(has);
  const runner = pythonRunner(tree, folder);
  const mypyKnowsFiles = ['files', 'packages'].some((key) => at(project, 'tool', 'mypy', key) !== undefined);
  const candidates: [applies: boolean, name: string, command: string][] = [
    [uses('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py'), 'test', 'pytest'],
    [has('manage.py'), 'test', 'python manage.py test'],
    [requiresPytest(tree, folder, project), 'test', 'pytest'],
    [suitsUnittest(tree, folder), 'test', 'python -m unittest discover'],
    [uses('tox', 'tox.ini'), 'test:all', 'tox'],
    [has('noxfile.py'), 'test:all', 'nox'],
    [uses('ruff', 'ruff.toml', '.ruff.toml'), 'lint', 'ruff check .'],
    [uses('flake8', '.flake8'), 'lint', 'flake8'],
    [at(project, 'tool', 'ruff', 'format') !== undefined, 'format', 'ruff format .'],
    [uses('black'), 'format', 'black .'],
    [uses('mypy', 'mypy.ini'), 'typecheck', mypyKnowsFiles || /^files *=/m.test(settings) ? 'mypy' : 'mypy .'],
    [uses('pyright', 'pyrightconfig.json'), 'typecheck', 'pyright'],
    [has('.pre-commit-config.yaml'), 'check', 'pre-commit run --all-files'],
  ];
  return candidates.flatMap(([applies, name, command]) => (applies ? [[name, `${runner}${command}`]] : []));
}

function entryPointsOf(tree: Tree, folder: string, project: unknown, setup: string): EntryPoint[] {
  const section = /console_scripts['"]?\s*[=:]([^]{0,2000}?)(?:\]|\n\S|$)/.exec(setup)?.[1] ?? '';
  const scripts = [
    ...pairsAt(project, 'project', 'scripts'),
    ...pairsAt(project, 'tool', 'poetry', 'scripts'),
    ...[...section.matchAll(/([\w.-]+) *= *([\w.]+):/g)].map(([, name, target]) => [name, target]),
  ];
  const roots = scripts.length > 0 ? rootsOf(tree, folder) : [];
  return scripts.flatMap(([name, target]) => {
    const path = typeof target === 'string' && resolveModule(tree, roots, target.replace(/:.*/, ''));
    return path ? [{ path, why: `Entry point of the ${name} command.` }] : [];
  });
}

function normalName(requirement: string): string {
  return requirement
    .replace(/[^\w.-].*/s, '')
    .toLowerCase()
    .replaceAll(/[._]/g, '-');
}

function readPackage(tree: Tree, folder: string): Package {
  const project = tree.parse(childOf(folder, 'pyproject.toml'), 'TOML', parseToml);
  const setup = `${tree.readIn(folder, 'setup.cfg')}\n${tree.readIn(folder, 'setup.py')}`;
  const field = (key: string): string | undefined =>
    textAt(project, 'project', key) ??
    textAt(project, 'tool', 'poetry', key) ??
    new RegExp(`^ *${key} ?= ?["']([^"\\n]+)["'],?$`, 'm').exec(setup)?.[1];
  const required = [
    ...textsIn(listAt(project, 'project', 'dependencies')),
    ...pairsAt(project, 'tool', 'poetry', 'dependencies').map(([name]) => name),
  ];
  const name = field('name');
  return {
    folder,
    name: name && normalName(name),
    description: field('description'),
    commands: [],
    defaults: commandsOf(tree, folder, project),
    entryPoints: entryPointsOf(tree, folder, project, setup),
    dependencies: required.map(normalName),
    gotchas: [],
  };
}

function usesOf(tree: Tree, roots: string[], path: string, text: string): Use[] {
  const whole = captures(text, /^[ \t]*import ([\w.]+)/gm).map((dotted) => ({
    target: resolveModule(tree, roots, dotted),
    symbols: [],
  }));
  const parts = [...text.matchAll(/^[ \t]*from (\.*)([\w.]*) import (\([^)]{0,3000}\)|.*)/gm)].flatMap(
    ([, dots = '', dotted = '', list = '']) => {
      const bases = dots === '' ? roots : [joinInside(folderOf(path), `./${'../'.repeat(dots.length - 1)}`)];
      return importedNames(list).map((name) => {
        const submodule = resolveModule(tree, bases, dotted === '' ? name : `${dotted}.${name}`);
        return submodule
          ? { target: submodule, symbols: [] }
          : { target: resolveModule(tree, bases, dotted), symbols: [name] };
      });
    },
  );
  return [...whole, ...parts].flatMap(({ target, symbols }) => (target ? [{ target, symbols }] : []));
}

export const python: Language = {
  sources: /\.py$/,
  packages: (tree) =>
    unique(tree.named(/^(pyproject\.toml|setup\.(py|cfg)|manage\.py)$/).map(folderOf)).map((folder) =>
      readPackage(tree, folder),
    ),
  reader(tree, packages) {
    const homes = packages.flatMap(({ folder }) => [folder, childOf(folder, 'src')]);
    const roots = unique([...homes, ...rootsOf(tree, '')]);
    return (path, text) => {
      // Two services may each have a package of the same name. A file means its own.
      const nearest = lineageOf(path).filter((folder) => roots.includes(folder));
      const uses = usesOf(tree, unique([...nearest, ...roots]), path, text);
      return {
        doc: commentSummary(DOCSTRING.exec(text)?.[2]),
        speaksForFolder: nameOf(path) === '__init__.py',
        uses: () => uses,
      };
    };
  },
};
