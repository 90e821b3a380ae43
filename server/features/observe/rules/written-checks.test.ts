import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHECKLIST, commitTwice, shop } from '#testing/ruled-shop';
import { ClaudeTranscript } from '#testing/transcripts';
import { importSessions } from '../import/import';

describe('a written check', () => {
  test('judges past sessions, and taking it away brings back the one in the text', async () => {
    const { repo, rule, setCheck, agent } = shop();
    await commitTwice(await agent());
    const { body } = await setCheck(CHECKLIST, { run: 'make test', before: 'commit' });
    expect(body.rule).toMatchObject({ followed: 0, broken: 2, check: { origin: 'written' } });
    expect(readFileSync(repo.path('.ctxl/checks.yaml'), 'utf8')).toContain('make test');
    await commitTwice(await agent('s-2'));
    await setCheck(CHECKLIST, 'off');
    expect(await rule(CHECKLIST)).toMatchObject({ status: 'came_up', broken: 0, check: null, is_check_off: true });
    await setCheck(CHECKLIST, null);
    expect(await rule(CHECKLIST)).toMatchObject({ followed: 2, broken: 2 });
  });

  test.each([
    ['all of its prompt', 'Tidy the cart.', 1],
    ['only the start of its prompt', `${'Tidy the cart. '.repeat(30)}Then run make seed.`, 0],
  ])('accuses a session of 0.1.0 only if nobody can have asked: %s', async (_, prompt, broken) => {
    const { repo, agent, rule, setCheck } = shop();
    const working = await agent();
    await working.prompt(prompt);
    await working.run('make seed');
    repo.workspace.ledger.run("UPDATE events SET payload = NULL WHERE kind = 'prompt'");
    await setCheck('Keep the logs', { never_run: 'make seed', unless_asked: true });
    expect((await rule('Keep the logs')).broken).toBe(broken);
  });

  test('on code is judged from the transcript, since the ledger keeps none', async () => {
    const { repo, setCheck } = shop();
    const at = new Date(Date.now() + 1000).toISOString();
    new ClaudeTranscript(repo, { at }).prompt('Change the cart.').edit('src/cart.ts', 'console.log(cart);').save();
    await importSessions(repo.workspace);
    expect((await setCheck('logs quiet', { never_add: 'console.log(' })).body.rule.broken).toBe(1);
  });

  test('can stand on a .ctx entry', async () => {
    const ctx =
      'contracts:\n  - name: quiet\n    content: Releases are made by CI.\n    pinned: true\n    check: { never_run: npm publish }\n';
    const { rule, agent } = shop({ '.ctx': ctx });
    await (await agent()).run('npm publish');
    expect(await rule('made by CI')).toMatchObject({ broken: 1, check: { origin: 'written' } });
  });

  test('keeps its conditions when a break is set to block, which needs a check', async () => {
    const { api, rule, setCheck } = shop();
    const block = async (text) => api('POST', '/rules/on-break', { key: (await rule(text)).key, on_break: 'block' });
    await setCheck('logs quiet', { never_add: 'console.log' });
    expect((await block('logs quiet')).body.rule.check).toMatchObject({
      definition: { never_add: 'console.log' },
      on_break: 'block',
    });
    expect((await block(CHECKLIST)).body.rule.check).toMatchObject({ origin: 'confirmed', on_break: 'block' });
    expect((await block('small modules')).status).toBe(400);
  });

  test('only confirms a check that there is', async () => {
    const { setCheck } = shop();
    expect((await setCheck(CHECKLIST, { on_break: 'remind' })).body.rule.check.origin).toBe('confirmed');
    expect((await setCheck('small modules', { on_break: 'remind' })).status).toBe(400);
  });

  test('that is wrong is named with its line, and the others apply', async () => {
    const { repo, rule } = shop();
    const [lint, logs] = [(await rule(CHECKLIST)).key, (await rule('logs quiet')).key];
    const entries = [
      `"${lint}": { never_rn: x }`,
      `"${logs}": { never_add: console.log }`,
      '"CLAUDE.md#rules/00000000": off',
    ];
    repo.write({ '.ctxl/checks.yaml': `checks:\n${entries.map((entry) => `  ${entry}\n`).join('')}` });
    expect(await repo.problems()).toMatchObject([
      { code: 'INVALID_CHECK', path: '.ctxl/checks.yaml', line: 2, message: expect.stringContaining('never_rn') },
      { code: 'UNKNOWN_KEY', line: 4 },
    ]);
    expect([(await rule(CHECKLIST)).check.origin, (await rule('logs quiet')).check.origin]).toEqual([
      'text',
      'written',
    ]);
    repo.write({ '.ctxl/checks.yaml': 'checks: [\n' });
    expect(await repo.problems()).toMatchObject([{ severity: 'error', path: '.ctxl/checks.yaml' }]);
  });
});
