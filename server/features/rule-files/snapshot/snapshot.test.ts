import { expect, test } from 'vitest';
import { sha256 } from '#platform/ids';
import { makeRepo } from '#testing/repo';
import { bytes, filler, snap } from '#testing/snapshot';
import { toJsonLine } from './document';
import { takeSnapshot } from './snapshot';

const FILES = {
  'AGENTS.md': `# Shop\n\n- Keep money in cents.\n\n## Notes\n\n${filler(4096)}\n## Login\n\n- Never log a token.\n`,
  'README.md': '# Café\n',
  'package.json': '{}\n',
};

const keysOf = (value: object) => Object.keys(value).join(' ');

test('the Markdown has seven sections, in order', async () => {
  const repo = makeRepo();
  const { text } = await takeSnapshot(repo.root, { format: 'markdown' });
  expect(text).toContain(`# Project Context\n\n- Schema: \`context-loader/v0.1\`\n- Repository: \`${repo.root}\`\n`);
  expect(text.match(/(?<=^## ).*/gm)).toEqual([
    'Git State',
    'Development Instructions',
    'Project Overview',
    'Declared Commands',
    'Project Entry Files',
    'Recent Commits',
    'Directory Tree',
  ]);
});

test('JSON is one line with exact, sorted keys and true hashes; the compact form lacks only the bodies', async () => {
  const repo = makeRepo(FILES);
  const print = async (format) => (await takeSnapshot(repo.root, { format })).text;
  const text = await print('json');
  const full = JSON.parse(text);
  expect(text).toBe(`${JSON.stringify(full)}\n`);
  const [agents, readme] = full.sources;
  expect([full, full.tool, full.repository, full.nested_context, full.statuses[0], readme].map(keysOf)).toEqual([
    'context context_sha256 nested_context repository schema_version sources statuses tool warnings',
    'name version',
    'canonical_root requested_path',
    'files list_truncated scan_truncated',
    'code subject subject_kind',
    'content content_sha256 kind ordinal path scope',
  ]);
  expect(keysOf(agents.selection)).toBe(
    'chars_omitted chars_selected index_truncated indexed_only_sections parse_fallback selected_sections source source_scan_truncated truncated',
  );
  expect(full).toMatchObject({ schema_version: 3, tool: { name: 'ctxkit' }, context: await print('markdown') });
  expect(full.context_sha256).toBe(sha256(full.context));
  expect(full.sources.map(({ ordinal, kind }) => ordinal + kind)).toEqual(['0agents', '1readme', '2entry_file']);
  for (const { content, content_sha256 } of full.sources) {
    expect(content_sha256).toBe(sha256(content));
    expect(full.context).toContain(content);
  }
  const sources = full.sources.map(({ content: _content, ...rest }) => rest);
  expect(JSON.parse(await print('json-compact'))).toEqual({ ...full, schema_version: 4, sources });
});

test('Markdown may have 98,304 bytes; a section past that is omitted, with all after it', async () => {
  const repo = makeRepo(FILES);
  const withSubject = (length: number) => {
    repo.git('commit', '--quiet', '--amend', '--message', 'x'.repeat(length));
    return snap(repo);
  };
  const omitted = ({ statuses }) =>
    statuses.flatMap(({ code, subject }) => (code === 'section_omitted' ? subject : []));
  const room = 98_304 - bytes((await withSubject(1)).context) + 1;
  const whole = await withSubject(room);
  expect([bytes(whole.context), omitted(whole)]).toEqual([98_304, []]);
  const over = await withSubject(room + 1);
  expect(omitted(over)).toContain('Directory Tree');
  expect(bytes(over.context)).toBeLessThanOrEqual(98_304);
  const far = await withSubject(100_000);
  expect(omitted(far)).toEqual(['Recent Commits', 'Directory Tree']);
  expect(far.section('Directory Tree')).toBe('Omitted: global output limit reached.');
});

test('JSON may have 8 MiB with its newline, and more is an error', async () => {
  const { document } = await takeSnapshot(makeRepo().root, { format: 'json' });
  const padded = (length: number) => toJsonLine({ ...document, warnings: ['x'.repeat(length)] });
  const room = 8_388_608 - bytes(padded(0));
  expect(bytes(padded(room))).toBe(8_388_608);
  expect(() => padded(room + 1)).toThrow('JSON output exceeded the 8388608 byte document limit');
});

test('the route refuses a focus over 16,384 characters, and a path that leaves', async () => {
  const api = makeRepo(FILES).api();
  expect((await api('POST', '/snapshot', { focus: 'x'.repeat(16_384) })).status).toBe(200);
  expect((await api('POST', '/snapshot', { focus: 'x'.repeat(16_385) })).status).toBe(400);
  expect((await api('GET', '/snapshot?path=../other')).body.error.code).toBe('OUTSIDE_REPOSITORY');
});

test('only a session gets a receipt, which holds the facts that were delivered', async () => {
  const repo = makeRepo(FILES);
  const api = repo.api();
  expect((await api('POST', '/snapshot', {})).body.context_receipt).toBeNull();
  const { ledger } = repo.workspace;
  expect(ledger.number('SELECT count(*) FROM receipts')).toBe(0);

  const receiptFor = async (focus: string) => {
    const { context_receipt } = (await api('POST', '/snapshot', { focus, session_id: 'one' })).body;
    return (await api('GET', `/receipts/${context_receipt.receipt_id}`)).body;
  };
  const served = async (focus: string) => (await receiptFor(focus)).facts.map(({ content }) => content);
  expect(await served('')).toEqual(['Keep money in cents.']);
  expect(await served('login')).toEqual(['Keep money in cents.', 'Never log a token.']);
});

test('a receipt does not name a file that the ignore policy keeps out of the ledger', async () => {
  const repo = makeRepo({ ...FILES, '.ctxl/config.yaml': 'ignore:\n  never_log: [customers.csv]\n' });
  const api = repo.write({ 'customers.csv': '' }).api();
  const { text, context_receipt } = (await api('POST', '/snapshot', { session: 'one' })).body;
  expect(text).toContain('customers.csv');
  const kept = JSON.stringify((await api('GET', `/receipts/${context_receipt.receipt_id}`)).body);
  expect(kept).toContain('# Project Context');
  expect(kept).not.toContain('customers.csv');
});

test('a root file under never_read is not served, whether a config or the root .ctx says so', async () => {
  const repo = makeRepo({
    ...FILES,
    'package.json': '{"scripts":{"test":"walrus"}}',
    '.ctxl/config.yaml': 'ignore:\n  never_read: [package.json]\n',
    '.ctx': 'ignore:\n  never_read: ["*.md"]\n',
  });
  const { context, sources, codes } = await snap(repo);
  expect(JSON.stringify([context, sources])).not.toMatch(/walrus|Café|cents/);
  for (const name of Object.keys(FILES)) expect(codes(name)).toEqual(['skipped_never_read']);
});
