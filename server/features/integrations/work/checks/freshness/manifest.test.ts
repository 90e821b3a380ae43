import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 } from '#platform/ids';
import { freshnessManifest, freshnessResult } from '#shared/freshness';
import { makeRepo, TestRepo } from '#testing/repo';
import { pmTask, SHOP_TRACKER } from '#testing/shop-tracker';
import { encodeReport } from '../input/ceiling';
import { recordFreshness, resumeFreshness } from './manifest';

const file = (path: string) => ({ kind: 'evidence', path });
const section = (id: string, sources: object[], depends_on: string[] = []) => ({
  id,
  content: id,
  sources,
  depends_on,
});

const PACKET = {
  sections: [
    section('plan', [{ kind: 'settings', fields: ['id_prefix'] }], ['contract']),
    section('contract', [{ kind: 'item', id: 'shop-2', fields: ['status', 'assignee'] }, file('docs/api.md')]),
    section('aside', [{ kind: 'item', id: 'shop-1' }]),
  ],
};

async function recorded() {
  const repo = makeRepo({ ...SHOP_TRACKER, 'docs/api.md': 'Version 1' });
  const api = repo.api();
  const manifest = freshnessManifest.parse((await api('POST', '/work/freshness/record', { packet: PACKET })).body);
  const resume = async (more = {}) =>
    (await api('POST', '/work/freshness/resume', { packet: PACKET, manifest, ...more })).body;
  return { repo, manifest, resume };
}

test('a packet stays fresh while only what it does not depend on changes', async () => {
  const { repo, resume } = await recorded();
  repo.write({
    ...pmTask('shop-2', { status: 'closed', title: 'Renamed' }),
    ...pmTask('shop-3'),
    '.agents/pm/settings.json': '{"locks": 3, "id_prefix": "shop-"}',
  });
  expect(freshnessResult.parse(await resume())).toMatchObject({
    code: 'FRESH',
    reusable: true,
    checked_sources: 4,
    unchanged_sections: 3,
    invalidated: [],
  });
});

test.each([
  ['item:shop-2#assignee+status', pmTask('shop-2', { status: 'open' }), ['contract', 'plan']],
  ['item:shop-2#assignee+status', pmTask('shop-2', { status: 'closed', assignee: null }), ['contract', 'plan']],
  ['evidence:docs/api.md', { 'docs/api.md': 'Version 2' }, ['contract', 'plan']],
  ['settings#id_prefix', { '.agents/pm/settings.json': '{"id_prefix": "store-"}' }, ['plan']],
  ['item:shop-1', pmTask('shop-1', { body: 'New' }), ['aside']],
])('a change to %s reaches the sections that rest on it, and no other', async (source, files, sections) => {
  const { repo, resume } = await recorded();
  repo.write(files);
  expect(await resume()).toMatchObject({
    code: 'STALE',
    reusable: false,
    invalidated: sections.map((id) => ({ section: id, causes: [`${source} changed`] })),
  });
});

test('sources that are gone or corrupt refuse reuse, and settings are never shown', async () => {
  const { repo, manifest, resume } = await recorded();
  rmSync(repo.path('docs/api.md'));
  repo.write({
    '.agents/pm/tasks/shop-1.toon': 'tags[3]: a',
    '.agents/pm/settings.json': '{"api_key": "kept-private"',
  });
  const result = await resume();
  expect(result).toMatchObject({
    code: 'SOURCE_UNAVAILABLE',
    reusable: false,
    unavailable_sources: 3,
    invalidated_sections: 3,
  });
  expect(JSON.stringify([manifest, result])).not.toContain('kept-private');
});

test('the settings of a redirected tracker are those of the checkout that holds it', async () => {
  const main = makeRepo({ '.beads/issues.jsonl': '', '.beads/metadata.json': '{"database":"old.db"}' });
  main.git('worktree', 'add', '--quiet', '-b', 'other', 'trees/other');
  main.write({ 'trees/other/.beads/redirect': '../../.beads\n' });
  const api = new TestRepo(main.path('trees/other')).api();
  const packet = { sections: [section('plan', [{ kind: 'settings', fields: ['database'] }])] };
  const manifest = (await api('POST', '/work/freshness/record', { packet })).body;
  main.write({ '.beads/metadata.json': '{"database":"new.db"}' });
  expect((await api('POST', '/work/freshness/resume', { packet, manifest })).body).toMatchObject({ code: 'STALE' });
});

test('a manifest is good only for its own packet, whole', async () => {
  const { manifest, resume } = await recorded();
  const edited = { sections: PACKET.sections.map((each) => ({ ...each, content: 'Edited' })) };
  for (const wrong of [
    { packet: edited },
    { manifest: { ...manifest, sources: manifest.sources.slice(1) } },
    { manifest: [] },
  ]) {
    expect((await resume(wrong)).error.code).toBe('INVALID_MANIFEST');
  }
});

test.each([
  ['a cycle', [section('a', [], ['b']), section('b', [], ['a'])], 'INVALID_PACKET', 'a → b → a'],
  ['an unknown dependency', [section('a', [], ['z'])], 'INVALID_PACKET', '"z"'],
  ['an id used twice', [section('a', [file('x')]), section('a', [file('x')])], 'INVALID_PACKET', 'twice'],
  ['a section with no source', [section('a', [])], 'INVALID_PACKET', 'rests on nothing'],
  ['a path that climbs out', [section('a', [file('../x')])], 'INVALID_PACKET', 'not a path inside'],
  ['an absolute path', [section('a', [file('/docs/api.md')])], 'INVALID_PACKET', 'not a path inside'],
  ['a URL', [section('a', [file('https://docs.example/api')])], 'INVALID_PACKET', 'not a path inside'],
  ['a link', [section('a', [file('link.md')])], 'SOURCE_UNAVAILABLE', 'symbolic link'],
  ['a folder', [section('a', [file('docs')])], 'SOURCE_UNAVAILABLE', 'evidence:docs'],
  ['a private file', [section('a', [file('private/plan.md')])], 'SOURCE_UNAVAILABLE', 'ignore policy'],
  ['an unknown item', [section('a', [{ kind: 'item', id: 'shop-9' }])], 'SOURCE_UNAVAILABLE', 'item:shop-9'],
])('recording refuses %s', async (_, sections, code, cause) => {
  const files = {
    'docs/api.md': 'Version 1',
    'private/plan.md': 'Ours',
    '.ctx': 'ignore:\n  never_read: [private/**]\n',
  };
  const api = makeRepo({ ...SHOP_TRACKER, ...files })
    .link('link.md', 'docs/api.md')
    .api();
  const { body } = await api('POST', '/work/freshness/record', { packet: { sections } });
  expect(body.error).toMatchObject({ code, message: expect.stringContaining(cause), hint: expect.any(String) });
});

test('exactly the sections that can reach a change are invalidated, within any ceiling', async () => {
  const graphs = fc.array(fc.record({ isChanged: fc.boolean(), uses: fc.array(fc.nat(20), { maxLength: 3 }) }), {
    minLength: 1,
    maxLength: 20,
  });
  const ceilings = fc.record({
    format: fc.constantFrom('toon', 'json'),
    byteBudget: fc.integer({ min: 512, max: 1500 }),
  });
  await fc.assert(
    fc.asyncProperty(graphs, ceilings, async (nodes, ceiling) => {
      const earlier = (index: number) => nodes[index].uses.filter((other) => other < index);
      const isStale = (index: number) => nodes[index].isChanged || earlier(index).some(isStale);
      const stale = [...nodes.keys()].filter(isStale).map((index) => `節${index}`);
      const sections = nodes.map((_, index) =>
        section(
          `節${index}`,
          [file(`${index}`)],
          earlier(index).map((other) => `節${other}`),
        ),
      );
      const packet = { sections: sections.toReversed() };
      const manifest = await recordFreshness(packet, async () => ({ digest: sha256('old') }));
      const now = async ({ path }) => ({ digest: sha256(nodes[path].isChanged ? 'new' : 'old') });

      const result = await resumeFreshness(packet, manifest, now, ceiling);
      expect(Buffer.byteLength(encodeReport(result, ceiling.format))).toBeLessThanOrEqual(ceiling.byteBudget);
      expect(result).toMatchObject({ reusable: stale.length === 0, invalidated_sections: stale.length });
      expect(result.invalidated.length + result.omitted_sections).toBe(stale.length);
      expect(stale).toEqual(expect.arrayContaining(result.invalidated.map((row) => row.section)));
    }),
    { seed: 1, numRuns: 200 },
  );
});
