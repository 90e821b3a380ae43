import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path/posix';
import { expect, test } from 'vitest';

const sources = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /^(adapters|features|hosts|memory|platform)\/.*(?<!\.test)\.ts$/.test(path))
  .map((path) => ({ path, text: readFileSync(join(import.meta.dirname, path), 'utf8') }));

test('SQL is written only beside the database that it is for', () => {
  const withSql = sources.filter(({ text }) =>
    /['"`]\s*(SELECT|INSERT|DELETE FROM|UPDATE \w+ SET|WITH \w+ AS) /.test(text),
  );
  expect(withSql.length).toBeGreaterThan(20);
  const owners = /^(memory\/(ledger|catalog|trackers)\/|hosts\/opencode\/database|platform\/(sqlite|process-lock))/;
  expect(withSql.map(({ path }) => path).filter((path) => !owners.test(path))).toEqual([]);
});

test('no folders of features or of memory import each other in a circle', () => {
  const folderOf = (path) =>
    /^(features\/[\w-]+\/[\w-]+|memory\/[\w-]+)\//.exec(path.replace('packs/', 'packs/all/'))?.[1];
  const imports = new Map();
  for (const { path, text } of sources) {
    const targets = [...text.matchAll(/^import (?!type)[^;]*? from '([#.][^']+)'/gm)].map(([, name]) =>
      folderOf(name.startsWith('#') ? name.slice(1) : normalize(join(dirname(path), name))),
    );
    const own = folderOf(path);
    if (own) imports.set(own, new Set([...(imports.get(own) ?? []), ...targets.filter((to) => to && to !== own)]));
  }
  const circlesFrom = (trail) =>
    [...(imports.get(trail.at(-1)) ?? [])].flatMap((next) =>
      next === trail[0] ? [[...trail, next].join(' > ')] : trail.includes(next) ? [] : circlesFrom([...trail, next]),
    );
  expect(imports.size).toBeGreaterThan(20);
  expect([...imports.keys()].flatMap((folder) => circlesFrom([folder]))).toEqual([]);
});
