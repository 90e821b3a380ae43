import { expect, test } from 'vitest';
import { SETTINGS } from '#shared/settings';
import { CATEGORIES } from '#shared/vocabulary';
import { makeRepo } from '#testing/repo';

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');
const FILES = [0, 1, 2].map((n) => `lib/tool${n}.ts`);

/** More than a small budget holds, with something in every category. */
const CROWDED = {
  'a/.ctx': `gotchas:\n${lines(40, (n) => `  - Local note ${n}.`)}refs: [../b]
_history:\n${lines(3, (n) => `  - { version: ${n + 1}, reason: Reworded the notes for step ${n}. }`)}`,
  'b/.ctx': `gotchas:\n${lines(40, (n) => `  - Related note ${n}.`)}
contracts:\n${lines(20, (n) => `  - { name: rule-${n}, content: Keep note ${n}., scope: { paths: [x.ts] } }`)}`,
  ...Object.fromEntries(FILES.map((path, n) => [path, `export function note${n}(text: string) {}\n`])),
};

test.each(CATEGORIES)('index.category_budgets.%s gives that category its share', async (category) => {
  const repo = makeRepo(CROWDED);
  const served = async (favoured: string) => {
    const shares = CATEGORIES.map((name) => `${name}: ${name === favoured ? 1 : 0}`).join(', ');
    repo.write({ '.ctxl/config.yaml': `index: { category_budgets: { ${shares} } }\n` });
    const { pack } = await repo.preview(`notes in ${FILES.join(' ')}`, { cwd: 'a', mode: 'index', budget: 300 });
    return pack.items.filter((item) => item.category === category).length;
  };
  expect(await served(category)).toBeGreaterThan(await served(category === 'local_ctx' ? 'related_ctx' : 'local_ctx'));
});

test.each(['relevance', 'weighted', 'index'])(
  'writing the defaults into the config changes no %s pack',
  async (mode) => {
    const repo = makeRepo({ ...CROWDED, 'b/.ctx': CROWDED['b/.ctx'].replace(/contracts:[^]*/, '') });
    const served = async (config: string) => {
      repo.write({ '.ctxl/config.yaml': config }).workspace.invalidate();
      return (await repo.preview('note', { cwd: 'a', mode, budget: 300 })).pack.items.map(({ id }) => id);
    };
    const usual = await served('');
    expect(await served('index: { enabled: true }\n')).toEqual(usual);
    const all = CATEGORIES.map((name) => `${name}: ${SETTINGS[`index.category_budgets.${name}`][0]}`);
    expect(await served(`index: { category_budgets: { ${all.join(', ')} } }\n`)).toEqual(usual);
    expect((await repo.workspace.config()).diagnostics).toEqual([]);
    expect(await served('index: { category_budgets: { related_ctx: 0.9 } }\n')).not.toEqual(usual);
  },
);
