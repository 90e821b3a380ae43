import { readFileSync } from 'node:fs';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseCtx } from '#memory/sources/ctx/document';
import { parseConfig } from '#memory/workspace/config-reader';
import { packagePath } from '#platform/package';
import { fieldName } from '#shared/ctx';
import { SETTING_ALIASES, SETTINGS } from '#shared/settings';
import { Checkout } from '#testing/checkout';
import { SHOP } from '#testing/shop';

const read = (path: string) => readFileSync(packagePath(path), 'utf8');
const exampleIn = (page: string) => /```yaml\n(.*?)```/s.exec(read(page))[1];

function faultFinder(name: string) {
  const check = new AjvJsonSchemaValidator().getValidator(JSON.parse(read(`dist/schemas/${name}.schema.json`)));
  return (text: string) => check(parse(text)).errorMessage;
}

const ctxFault = faultFinder('ctx');
const configFault = faultFinder('config');

test('the .ctx schema takes the manual’s example, ctxl’s dialect and what ctxkit writes', () => {
  const repo = new Checkout().init({ ...SHOP, '.ctxl/config.yaml': 'history: { inline: true }\n' });
  repo.json('apply', repo.json('remember', 'Note: prices are in cents.', '--path', '.').id);
  expect(repo.read('.ctx')).toContain('_history:');
  const ctxl = `version: 7
summary:
key_files: [{ path: a.ts, purpose: Starts it, verified_at: 1234567, reviewer: me }]
decisions: [{ id: 1, title: SQLite, alternatives: [{ name: Postgres, reason_rejected: A server }] }]
refs: [docs/a.md]
x-team: { any: thing }
`;
  for (const text of [exampleIn('docs/sources.md'), ctxl, repo.read('.ctx')]) {
    expect(parseCtx(text).problems).toEqual([]);
    expect(ctxFault(text)).toBeUndefined();
  }
});

test('the .ctx schema knows every field of an entry', () => {
  const schema = read('dist/schemas/ctx.schema.json');
  // A command is a value under its own name.
  expect(fieldName.options.filter((name) => !schema.includes(`"${name}":`))).toEqual(['command']);
});

test.each([
  'gotchs: [a]',
  'contracts: [{ name: a }]',
  'key_files: [{ why: a }]',
  'gotchas: [{ text: a, locked: maybe }]',
  'commands: [npm test]',
  'ignore: { never_raed: [a] }',
])('the .ctx schema and the reader both refuse %s', (text) => {
  expect(parseCtx(text).problems).not.toEqual([]);
  expect(ctxFault(text)).toBeDefined();
});

test('the config schema takes every setting under each of its names, alone and for an agent', () => {
  const names = [...Object.keys(SETTINGS).map((key) => [key, key]), ...SETTING_ALIASES];
  const texts = names.flatMap(([name, key]) => {
    const nested = name.split('.').reduceRight((value, part) => ({ [part]: value }), SETTINGS[key][0]);
    return [nested, { agents: { codex: nested } }, { [name]: SETTINGS[key][0] }].map((each) => JSON.stringify(each));
  });
  for (const text of [...texts, exampleIn('docs/config.md'), 'retention: { sessions: 8w }']) {
    expect(parseConfig('config', text).diagnostics, text).toEqual([]);
    expect(configFault(text), text).toBeUndefined();
  }
});

test.each([
  'budgit: 10',
  'budget: 0',
  'budget: 1.5',
  'scoring: { floor: 2 }',
  'scoring: { mode: fastest }',
  'index: { enabled: maybe }',
  'retention: { sessions: soon }',
  'agents: { codex: { budget: lots } }',
])('the config schema and the reader both refuse %s', (text) => {
  expect(parseConfig('config', text).diagnostics).toHaveLength(1);
  expect(configFault(text)).toBeDefined();
});
