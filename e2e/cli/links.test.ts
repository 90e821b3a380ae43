import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '#platform/package';

const proseOf = (path: string) => readFileSync(path, 'utf8').replaceAll(/^```[^]*?^```/gm, '');

/** As GitHub makes them. */
function anchorsOf(path: string) {
  return [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link within the manual leads to a file and a heading', () => {
  const manual = readdirSync(packagePath('docs')).filter((name) => name.endsWith('.md'));
  const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...manual.map((name) => `docs/${name}`)];
  const links = pages.flatMap((page) =>
    [...proseOf(packagePath(page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
      page,
      target: packagePath(file === '' ? page : join(dirname(page), file)),
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
});
