import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VENDORS } from '#memory/sources/compiled';
import { sha256 } from '#platform/ids';
import { project } from '../compile/projection';
import { analyze } from './analyze';

function analysisOf(files: Record<string, string>) {
  const sources = Object.entries(files).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    sha256: sha256(text),
  }));
  return analyze(sources, () => {});
}

const manifestOf = (files: Record<string, string>) => analysisOf(files).manifest;
const verdicts = (files: Record<string, string>) =>
  manifestOf(files).sources.map(({ reason, retained_path }) => `${reason} ${retained_path}`);

const RULES = `# Shop

- Keep money in integer cents, and round only the total of an invoice.
- Run the checks with npm test before you open a pull request.
- Never edit a migration that has been merged; add a new one after it.
- Handlers validate their input, call one service and map its result.
- Do not log request bodies, since they can hold customer data.
- A job can run twice, so each one must be safe to repeat.
`;

test('exact copies share a document, under the root AGENTS.md or else the first', () => {
  const files = { 'CLAUDE.md': RULES, 'AGENTS.md': RULES, 'b/SKILL.md': 'B', 'a/SKILL.md': 'A', 'c.md': 'B' };
  expect(verdicts(files)).toEqual([
    'exact_duplicate AGENTS.md',
    'retained AGENTS.md',
    'retained b/SKILL.md',
    'retained a/SKILL.md',
    'exact_duplicate b/SKILL.md',
  ]);
  expect(manifestOf(files).documents.map(({ source_paths }) => source_paths)).toEqual([
    ['AGENTS.md', 'CLAUDE.md'],
    ['b/SKILL.md', 'c.md'],
    ['a/SKILL.md'],
  ]);
  expect(manifestOf(files).near_copies).toEqual([]);
});

test('a vendor file is dropped only when the selected AGENTS.md compiles to it, at its own path', () => {
  const compiled = project(RULES, VENDORS.claude);
  expect(verdicts({ 'CLAUDE.md': compiled, 'AGENTS.md': RULES })[0]).toBe('verified_compiler_projection AGENTS.md');
  for (const files of [
    { 'CLAUDE.md': `${compiled} `, 'AGENTS.md': RULES },
    { 'CLAUDE.md': compiled, 'AGENTS.md': `${RULES}- One more.\n` },
    { 'CLAUDE.md': compiled, 'docs/AGENTS.md': RULES },
    { 'docs/CLAUDE.md': compiled, 'CLAUDE.md': compiled, 'AGENTS.md': RULES },
  ])
    expect(verdicts(files)[0]).toMatch(/^retained/);
});

test('separators can cost more than is saved', () => {
  const { manifest, pack } = analysisOf({ 'a.md': 'A' });
  expect(pack.toString()).toBe('<!-- context-document:1 -->\nA');
  expect(manifest).toMatchObject({ input_bytes: 1, payload_bytes: 1, pack_bytes: 29, saved_bytes: -28 });
});

test('each range of the pack is its sources, byte for byte', () => {
  const odd = fc.constantFrom('', '\uFEFF缓存\r\n', '<!-- context-document:2 -->\n', RULES);
  const check = (texts: string[]) => {
    const files = Object.fromEntries(texts.map((text, index) => [`${index}.md`, text]));
    const { manifest, pack } = analysisOf(files);
    const rebuilt = manifest.documents.flatMap(({ source_paths, offset, bytes }) =>
      source_paths.map((path) => [path, pack.toString('utf8', offset, offset + bytes)]),
    );
    expect(Object.fromEntries(rebuilt)).toEqual(files);
    expect(manifest).toMatchObject({ pack_sha256: sha256(pack), documents: { length: new Set(texts).size } });
  };
  fc.assert(fc.property(fc.array(fc.oneof(odd, fc.string({ unit: 'grapheme' }))), check), { seed: 8 });
});

test('a drifted copy is named with its lines, is kept, and is not quoted', () => {
  const drifted = RULES.replace('npm test', 'pnpm test').replace(/- Do not log.*\n/, '');
  const manifest = manifestOf({ 'CLAUDE.md': `Hello.\n${drifted}`, 'AGENTS.md': RULES });
  expect(manifest.documents).toHaveLength(2);
  expect(manifest.near_copies).toMatchObject([{ path: 'CLAUDE.md', original_path: 'AGENTS.md', differences_total: 3 }]);
  expect(manifest.near_copies[0].differences).toEqual([
    { line: 1, line_count: 1, original_line: 1, original_line_count: 0 },
    { line: 5, line_count: 1, original_line: 4, original_line_count: 1 },
    { line: 8, line_count: 0, original_line: 7, original_line_count: 1 },
  ]);
  expect(JSON.stringify(manifest)).not.toMatch(/npm|cents|Hello/);
});

test('rewrapping, line ends and Chinese do not hide a copy, and one shared rule does not make one', () => {
  const copiesOf = (a: string, b: string) => manifestOf({ a, b }).near_copies;
  expect(copiesOf(RULES, RULES.replaceAll(' ', '\n'))).toMatchObject([{ similarity: 1, drifted: false }]);
  expect(copiesOf(RULES, `\uFEFF${RULES.replaceAll('\n', '\r\n')}`)).toMatchObject([{ differences: [] }]);
  const chinese = '修改队列之前必须清空缓存，否则失败的任务会重复执行三次，并且不会通知值班的人。';
  expect(copiesOf(chinese, chinese.replace('三', '五'))).toHaveLength(1);
  expect(copiesOf(RULES, `${RULES.split('\n')[2]}\n- Fetch with the shared hooks.\n`)).toEqual([]);
});

test('other front matter is not drift, and drifted copies come first', () => {
  const files = { a: RULES, b: `---\nglobs: *.ts\n---\n\n${RULES}`, c: RULES.replace('npm', 'yarn') };
  expect(manifestOf(files).near_copies).toMatchObject([
    { path: 'c', original_path: 'a', drifted: true },
    { path: 'b', original_path: 'a', drifted: false },
  ]);
});

test.each([100, 101])('of %i differences, 100 are listed', (count) => {
  const text = (word: string) =>
    Array.from({ length: count }, (_, n) => `${RULES.replaceAll(' ', ` ${n} `)}${word}\n`).join('');
  const [copy] = manifestOf({ a: text('old'), b: text('new') }).near_copies;
  expect([copy.differences.length, copy.differences_total]).toEqual([100, count]);
});

test('a secret is packed redacted, and other text byte for byte', () => {
  const [plain, token] = ['\ufeff- Be brief.\r\n- Café.\r\n', `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`];
  const { manifest, pack } = analysisOf({ 'AGENTS.md': `- Deploy with ${token}.\n`, 'CLAUDE.md': plain });
  const texts = manifest.documents.map(({ offset, bytes }) => pack.subarray(offset, offset + bytes).toString());
  expect(texts).toEqual(['- Deploy with [REDACTED].\n', plain]);
  expect(manifest.documents.map((each) => [each.sha256, each.redacted])).toEqual([
    [sha256(texts[0]), true],
    [manifest.sources[1].sha256, undefined],
  ]);
});
