import { spawnSync } from 'node:child_process';
import { cpSync, realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '#platform/package';
import { Checkout } from '#testing/checkout';
import { SHOP } from '#testing/shop';

/** A project elsewhere, with the package as npm would install it, and none of ctxkit's development tools. */
function consumer(files: Record<string, string>) {
  const project = new Checkout().write({ 'package.json': '{"type": "module"}', ...files });
  for (const part of ['package.json', 'dist/library', 'dist/schemas', 'dist/o200k.bin'])
    cpSync(packagePath(part), project.path(`node_modules/ctxkit/${part}`), { recursive: true });
  project.link('node_modules/better-sqlite3', realpathSync(packagePath('node_modules/better-sqlite3')));
  const node = (args: string[], repo = project) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: repo.root,
      env: repo.env,
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  const compile = (...names: string[]) =>
    node([packagePath('node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', ...names]);
  return { project, node, compile };
}

const PROGRAM = `
import * as ctxkit from 'ctxkit';
import type { PackResult, WitnessPacket } from 'ctxkit';

const request = 'retry failed invoices';
const packs: PackResult[] = await Promise.all(
  ['a', 'b', 'c'].map((session) => ctxkit.buildPack({ request, session, budget: 500 })),
);
const { pack, context_receipt } = packs[0];
const usage = await ctxkit.reportUsage({ receipt: context_receipt!.receipt_id, cite: [pack.items[0].id] });
const proposals = await Promise.all([
  ctxkit.propose({ ctx_path: '.ctx', operations: [{ op: 'add', section: 'gotchas', value: 'Prices are in cents.' }] }),
  ctxkit.remember({ text: 'Webhooks arrive out of order.', cwd: 'src/billing' }),
]);

const citation = { item: 'pm-1', field: '/status' };
const claim = { kind: 'state', subject: 'pm-1', field: 'status', scope: 'main', citation } as const;
const packet: WitnessPacket = { claims: ['open', 'closed'].map((value) => ({ ...claim, id: value, value })) };
const evidence = await ctxkit.packCriterionEvidence(
  { criteria: [{ id: 'AC1', text: 'It retries.', evidence: [{ item: 'pm-1', field: 'tests' }] }] },
  async ({ id }) => ({ tests: { present: true, value: [id] } }),
  { byteBudget: 1000 },
);

const refusals = await Promise.all(
  [
    // @ts-expect-error
    ctxkit.buildPack({ budget: 10 }),
    // @ts-expect-error
    ctxkit.buildPack(),
    // @ts-expect-error
    ctxkit.propose({ ctx_path: '.ctx', operations: [{ op: 'add', section: 'gossip' }] }),
    ctxkit.buildPack({ request, cwd: 'nowhere' }),
    ctxkit.reportUsage({ receipt: context_receipt!.receipt_id, cite: ['f-000000'] }),
  ].map((call) => call.catch((error) => error instanceof ctxkit.CtxkitError && error.code)),
);
// @ts-expect-error
pack.items[0].reason_codes.includes('NO_SUCH_CODE');

const witness = ctxkit.checkContextWitnesses(packet).witness?.rule;
console.log(JSON.stringify({ packs, usage, proposals, witness, evidence: evidence.evidence, refusals }));
`;

test('a program elsewhere type-checks against the package, and shares the CLI’s memory and ledger', () => {
  const { project, node, compile } = consumer({ 'program.ts': PROGRAM });
  const repo = new Checkout().init(SHOP);
  compile('program.ts');
  const result = JSON.parse(node([project.path('program.js')], repo));

  const { items } = repo.json('inject', '--request', 'retry failed invoices', '--budget', '500', '--preview').pack;
  expect(items).not.toEqual([]);
  expect(result.packs.map(({ pack }) => pack.items)).toEqual([items, items, items]);
  expect(result.usage.bundles.totals.cited_facts).toBe(1);
  expect(repo.json('usage').bundles.totals).toMatchObject({ receipts: 3, cited_facts: 1 });
  expect(result.proposals.map(({ ctx_path }) => ctx_path)).toEqual(['.ctx', 'src/billing/.ctx']);
  repo.json('apply', result.proposals[0].id);
  expect(repo.read('.ctx')).toContain('Prices are in cents.');
  expect(result).toMatchObject({
    witness: 'CONFLICTING_STATE',
    evidence: [{ criterion: 'AC1', value_json: '["pm-1"]' }],
    refusals: ['BAD_REQUEST', 'BAD_REQUEST', 'BAD_REQUEST', 'BAD_REQUEST', 'UNKNOWN_CITATION'],
  });
});

test('CommonJS can require the library and the schemas', () => {
  const script = `console.log(typeof require('ctxkit').buildPack, require('ctxkit/schemas/ctx.schema.json').title)`;
  const { node } = consumer({ 'program.cjs': script });
  expect(node(['program.cjs'])).toBe('function ctxkit .ctx file\n');
});
