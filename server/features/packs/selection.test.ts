import { describe, expect, test } from 'vitest';
import { contents, itemWith, makeRepo, omissionOf } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { searchFacts } from './search';

const withConfig = (config: string, files = {}) => makeRepo({ ...SHOP, ...files, '.ctxl/config.yaml': config });
const codes = (result, text) => itemWith(result, text).reason_codes;

describe('relevance mode', () => {
  test('a request gets its facts with their source and line, and no others', async () => {
    const result = await makeRepo(SHOP).preview('Why does it round?');
    expect(result.pack.items).toMatchObject([
      { source: 'src/billing/.ctx', line: 6, section: 'gotchas', matched: { words: ['round'] } },
    ]);
    expect(result.text).toMatch(
      /^Notes.*\n## src\/billing\/.ctx \[s-\w{6}\]\n### Gotchas\n\[f-\w{6}\] Invoices round half to even.*\n$/,
    );
  });

  test.each(['thanks!', 'ok, go ahead', 'what is the tallest mountain?', 'AND "(( NEAR* -x:'])(
    '"%s" gets nothing',
    async (request) => {
      expect(
        await makeRepo({ ...SHOP, '.ctx': 'contracts: [{name: all, content: Be careful.}]' }).inject(request),
      ).toMatchObject({ text: '', pack: { total_tokens: 0 } });
    },
  );

  test.each([
    ['--file', 'tidy this', ['src/auth/login.ts']],
    ['its name', 'tidy login.ts', []],
    ['a stack trace from another machine', 'TypeError\n    at run (/srv/app/src/auth/login.ts:4:9)', []],
  ])('a file given by %s brings its description and its contract', async (_, request, files) => {
    const result = await makeRepo(SHOP).preview(request, { files });
    expect(codes(result, 'cookie lifetime')).toContain('FILE_MATCH');
    expect(codes(result, 'Five wrong')).toContain('CONTRACT_REQUIRED');
    expect(result.text).not.toContain('Terraform');
  });

  test('a task in words that memory does not know still gets the contracts over the whole repository', async () => {
    const repo = makeRepo({ ...SHOP, '.ctx': 'contracts: [{name: privacy, content: Never log personal data.}]' });
    expect(contents(await repo.preview('add a newsletter form'))).toEqual(['privacy: Never log personal data.']);
  });

  test('a guessed file gets the nearer of two contracts with one name', async () => {
    const repo = makeRepo({ ...SHOP, '.ctx': 'contracts: [{name: lockout, content: Nobody is locked out.}]' });
    const result = await repo.preview('fix the login');
    expect(codes(result, 'Five wrong')).toContain('CONTRACT_REQUIRED');
    expect(omissionOf(result, 'Nobody')).toBe('OVERRIDDEN');
  });

  test('a similar commit leads to a fact that shares no word with the request', async () => {
    const repo = makeRepo(SHOP).commit('Stop logging people out at midnight', { 'src/auth/login.ts': '1' });
    expect(itemWith(await repo.preview('trouble at midnight'), 'cookie lifetime')).toMatchObject({
      reason_codes: expect.arrayContaining(['SIMILAR_COMMIT']),
      matched: { commits: 1, file: 'src/auth/login.ts' },
    });
  });

  test('a contract comes into scope by a tag, and a ref brings the sections that it names', async () => {
    const repo = makeRepo({
      'api/.ctx':
        'refs: [{target: ../db/.ctx, sections: [gotchas]}]\ncontracts: [{name: pages, scope: {tags: [rate-limit]}, content: Use cursors.}]\n',
      'db/.ctx': 'summary: Storage.\ngotchas: [Rows are never deleted.]\nrefs: [../api]\n',
    });
    expect(codes(await repo.preview('raise the rate limits'), 'Use cursors')).toContain('CONTRACT_REQUIRED');
    const result = await repo.preview('fix it', { cwd: 'api' });
    expect(codes(result, 'never deleted')).toContain('DEPENDENCY_GRAPH');
    expect(result.text).not.toContain('Storage');
  });

  test('scoring.floor keeps a weak match out, even with room to spare', async () => {
    const request = 'invoice.ts terraform';
    expect(omissionOf(await withConfig('scoring: {floor: 0.9}').preview(request), 'Terraform')).toBe('LOW_SCORE');
    expect((await withConfig('scoring: {floor: 0}').preview(request)).text).toContain('Terraform');
  });

  test('scoring.rules_share keeps descriptions from crowding out a rule', async () => {
    const notes = Array.from({ length: 60 }, (_, n) => `- \`src/auth/login.ts\` has part number ${n}.`).join('\n');
    const files = { 'AGENTS.md': `${notes}\n- Never log a password.\n` };
    const text = async (config) => (await withConfig(config, files).preview('login.ts', { budget: 700 })).text;
    expect(await text('')).toContain('Never log');
    expect(await text('scoring: {rules_share: 0}')).not.toContain('Never log');
  });
});

describe('hierarchy, pins and policies', () => {
  const TREE = {
    '.ctx':
      'summary: Whole shop.\ncommands: {test: make all}\ncontracts:\n  - {name: a, content: Root a.}\n  - {name: b, content: Root b., locked: true}\ngotchas: [Root gotcha.]\n',
    'web/.ctx':
      'summary: Web shop.\ncommands: {test: make web}\ncontracts:\n  - {name: a, content: Web a.}\n  - {name: b, content: Web b.}\ngotchas: [Web gotcha.]\n',
  };

  test('a child overrides its parent for work under it, except for a locked entry', async () => {
    const repo = makeRepo(TREE);
    const under = await repo.preview('shop', { cwd: 'web', mode: 'weighted' });
    expect(contents(under).sort()).toEqual([
      'Root gotcha.',
      'Web gotcha.',
      'Web shop.',
      'a: Web a.',
      'b: Root b.',
      'b: Web b.',
      'test: make web',
    ]);
    expect(omissionOf(under, 'Whole shop')).toBe('OVERRIDDEN');
    expect(contents(await repo.preview('shop'))).toEqual(expect.arrayContaining(['Whole shop.', 'Web shop.']));
  });

  test('a pin is served within its scope whatever the request, and config pins and mutes force a fact in or out', async () => {
    const files = { 'web/.ctx': 'gotchas: [{text: Mind the gap., pinned: true}]\n' };
    const repo = withConfig(
      'pins: ["src/auth/.ctx#commands/test"]\nmutes: ["src/billing/.ctx#summary/summary"]',
      files,
    );
    expect(contents(await repo.preview('thanks'))).toEqual(['test: npm run test:auth']);
    expect(codes(await repo.preview('thanks', { cwd: 'web' }), 'Mind the gap')).toContain('PINNED');
    expect(omissionOf(await repo.preview('refunds'), 'Invoices and refunds')).toBe('MUTED');
  });

  test('a superseded decision is omitted', async () => {
    const repo = makeRepo({ '.ctx': 'decisions: [{title: Ship by rail, status: Superseded}]\n' });
    expect(omissionOf(await repo.preview('rail'), 'rail')).toBe('SUPERSEDED');
  });

  test('an ignore policy beats a pin, shows no content, and holds even when its file is broken', async () => {
    const repo = withConfig('ignore: [infra/]', {
      '.ctx': 'ignore: {never_read: ["*.pem"]}\nsummary: a\nsummary: b\n',
      'keys/.ctx': 'key_files: [{path: live.pem, why: Signs terraform plans., pinned: true}]\n',
    });
    const result = await repo.preview('terraform', { cwd: 'keys' });
    expect(result.pack.omitted).toMatchObject([{ reason: 'IGNORED', content_preview: '' }]);
    expect(JSON.stringify(result)).not.toMatch(/live.pem|Signs|one bucket/);
    expect((await searchFacts(repo.workspace, { query: 'terraform', limit: 9, offset: 0 })).total).toBe(0);
  });

  test('a named file that no fact covers is outlined, without its values, unless it is ignored', async () => {
    const code = 'export const LIMIT = 12345;\n\nexport async function ship(order: Order) {\n  return 1;\n}\n';
    const repo = withConfig('ignore: [private.ts]', { 'src/ship.ts': code, 'src/private.ts': code });
    const result = await repo.preview('look at ship.ts, private.ts and login.ts');
    expect(result.deep_read?.files_read).toEqual(['src/ship.ts']);
    expect(itemWith(result, 'LIMIT')).toMatchObject({
      content: 'export const LIMIT; export async function ship(order: Order)',
      reason_codes: ['DEEP_READ'],
    });
  });
});

describe("ctxl's modes", () => {
  const TAGGED = {
    '.ctx': 'summary: Far.\n',
    'a/.ctx': `gotchas: [{text: Near., tags: [post, rail], verified_at: "2999-01-01"}]\n`,
    'b/.ctx': 'summary: Elsewhere.\ntags: [post]\n',
  };
  const scores = async (mode, config = '') => {
    const { pack } = await makeRepo({ ...TAGGED, '.ctxl/config.yaml': config }).preview('post', { cwd: 'a', mode });
    return Object.fromEntries(pack.items.map(({ content, score }) => [content, score]));
  };

  test('weighted adds locality, tags, recency and section', async () => {
    expect(await scores('weighted')).toEqual({ 'Near.': 0.85, 'Far.': 0.2, 'Elsewhere.': 0.4333 });
  });

  test('each weight has its effect, and the config can choose the mode', async () => {
    const config =
      'scoring: {mode: weighted, locality_weight: 0.1, tags_weight: 0.02, recency_weight: 0.003, section_bonus_weight: 0.0004}';
    expect((await scores(undefined, config))['Near.']).toBe(0.1134);
  });

  test.each(['relevance', 'weighted'])('%s gives the codes for what is near, tagged and edited', async (mode) => {
    const repo = makeRepo({ ...TAGGED, 'a/.ctx': 'key_files: [{path: x.ts, why: Near., tags: [post]}]\n' });
    for (const edit of ['1', '2', '3']) repo.write({ 'a/x.ts': edit }).commit('Edit');
    const result = await repo.preview('post', { cwd: 'a', mode });
    expect(codes(result, 'Near.')).toEqual(expect.arrayContaining(['LOCALITY_HIGH', 'TAG_MATCH', 'RECENT_EDIT']));
    expect(codes(result, 'Elsewhere.')).not.toContain('LOCALITY_HIGH');
  });

  test('locality-only and tags-only use one signal', async () => {
    expect(await scores('locality-only')).toEqual({ 'Near.': 1, 'Far.': 0.5 });
    expect(await scores('tags-only')).toEqual({ 'Near.': 0.5, 'Elsewhere.': 1 });
  });

  test('category budgets give related facts a share that they would not win by score', async () => {
    const many = (word) => `gotchas:\n${Array.from({ length: 40 }, (_, n) => `  - ${word} note ${n}.`).join('\n')}\n`;
    const related = async (config, mode) => {
      const repo = makeRepo({
        'a/.ctx': `${many('Local')}refs: [../b]\n`,
        'b/.ctx': many('Related'),
        '.ctxl/config.yaml': config,
      });
      const { pack } = await repo.preview('notes', { cwd: 'a', mode, budget: 400 });
      expect(pack.items.every(({ reason_codes }) => reason_codes.includes('INDEX_SELECTED'))).toBe(mode === 'index');
      return pack.items.filter(({ category }) => category === 'related_ctx').length;
    };
    expect(await related('index: {enabled: false}', 'weighted')).toBe(0);
    const usual = await related('', 'index');
    expect(usual).toBeGreaterThan(3);
    expect(await related('index: {category_budgets: {related_ctx: 0.6}}', 'index')).toBeGreaterThan(usual);
  });
});

test.each(['缓存', '清空缓存', 'retryQueue', 'retry_queue'])('%s finds a fact written in Chinese', async (query) => {
  const fact = '修改retryQueue之前必须清空缓存';
  const repo = makeRepo({ ...SHOP, '.ctx': `gotchas: [${fact}]\n` });
  expect(contents(await repo.preview(query))).toEqual([fact]);
  expect((await searchFacts(repo.workspace, { query, limit: 9, offset: 0 })).results).toMatchObject([
    { content: fact },
  ]);
});
