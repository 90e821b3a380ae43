import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { Checkout } from '#testing/checkout';
import { barePath, connectMcp, pathWithPrograms } from '#testing/programs';
import { scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

// The installed plugin, called as OpenCode calls it, with the built programs behind it.

async function openCodeIn(repo: Checkout, PATH: string) {
  expect(repo.run(['install', 'opencode']).status).toBe(0);
  for (const [name, value] of Object.entries({ ...repo.env, PATH })) vi.stubEnv(name, value);
  const { CtxkitPlugin } = await import(pathToFileURL(repo.path('.opencode/plugins/ctxkit.js')).href);
  const prompts: object[] = [];
  const session = {
    get: async ({ path }) => ({ data: { parentID: path.id === 'child' ? 'one' : undefined } }),
    prompt: async ({ body }) => prompts.push(body),
  };
  const load = (
    (client) => () =>
      CtxkitPlugin({ client, directory: repo.root })
  )({ session });
  const hooks = await load();
  let count = 0;
  const emit = (type: string, properties: object) => hooks.event({ event: { type, properties } });
  const prompt = async (text: string, sessionID = 'one') => {
    const output = { message: { id: `msg_${count++}`, agent: 'plan' }, parts: [{ id: 'prt_1', type: 'text', text }] };
    await hooks['chat.message']({ sessionID }, output);
    return output.parts.map((part) => part.text).join('\n');
  };
  const tool = async (name: string, args: object, metadata: object = {}, sessionID = 'one') => {
    const [call, result] = [
      { tool: name, sessionID, callID: `call_${count++}` },
      { output: 'Printed.', metadata },
    ];
    await hooks['tool.execute.before'](call, { args });
    await hooks['tool.execute.after']({ ...call, args }, result);
    return result.output;
  };
  const finish = async (text: string, fields: object = {}) => {
    const info = { id: `msg_${count++}`, sessionID: 'one', role: 'assistant', finish: 'stop', ...fields };
    await emit('message.part.updated', { part: { type: 'text', sessionID: 'one', messageID: info.id, text } });
    await emit('message.updated', { info });
    await emit('session.idle', { sessionID: 'one' });
  };
  return { hooks, load, prompts, emit, prompt, tool, finish };
}

/** A PATH whose ctxkit is this shell script. */
function pathWithScript(script: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'ctxkit'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return `${folder}:${barePath()}`;
}

test('a whole session is served and recorded', async () => {
  const repo = new Checkout().init(SHOP);
  const { hooks, load, emit, prompt, tool, finish } = await openCodeIn(repo, pathWithPrograms());
  expect(await load(), 'a second copy').toEqual({});
  const [config, shell] = [{ mcp: { db: {} } }, { env: {} }];
  await hooks.config(config);
  await hooks['shell.env']({ sessionID: 'child' }, shell);
  expect(config.mcp).toEqual({ db: {}, ctxkit: { type: 'local', command: ['ctxkit-mcp'] } });
  expect(shell.env).toEqual({ OPENCODE_SESSION_ID: 'one' });

  await emit('session.created', { info: { id: 'one' } });
  expect(await prompt('Fix how invoices round totals')).toContain('Invoices round half to even');
  const state = { status: 'error', input: { filePath: repo.path('src/auth/login.ts') }, error: 'No match.' };
  await emit('message.part.updated', { part: { type: 'tool', sessionID: 'one', tool: 'edit', callID: 'bad', state } });
  expect(await tool('read', state.input), 'not spent on the failed call').toMatch(/^Printed\.\n[^]*Checks passwords/);
  await prompt('Run the tests', 'child');
  await tool('bash', { command: 'npm test' }, { exit: 1 }, 'child');
  await finish('Stopped.', { error: { name: 'MessageAbortedError' } });
  await finish('Done.');
  await hooks.dispose();

  const { agent_id, status, events } = JSON.parse(repo.run(['sessions', 'show', 'one', '--json']).stdout);
  expect([agent_id, status]).toEqual(['opencode', 'completed']);
  expect(events.map(({ kind, summary, subagent }) => [kind, summary, subagent].join(' ').trim())).toEqual([
    'start startup',
    'prompt Fix how invoices round totals',
    'edit src/auth/login.ts',
    'read src/auth/login.ts',
    'subagent Run the tests child',
    'run npm test child',
    'turn_end Done.',
    'end exit',
  ]);
});

test('a call of an MCP tool joins the session that made it', async () => {
  const repo = new Checkout().init(SHOP);
  const { hooks, prompt } = await openCodeIn(repo, pathWithPrograms());
  for (const session of ['one', 'two']) await prompt('Hello', session);
  const args = { request: 'terraform state' };
  await hooks['tool.execute.before']({ tool: 'ctxkit_ctxkit_context_pack', sessionID: 'child' }, { args });
  await (await connectMcp(repo, { name: 'opencode' })).call('context_pack', args);
  const { events } = JSON.parse(repo.run(['sessions', 'show', 'one', '--json']).stdout);
  expect(events.at(-1).summary).toBe('terraform state');
});

test('a fork says that its record lacks what came before', async () => {
  const repo = new Checkout().init(SHOP);
  const { emit, prompt } = await openCodeIn(repo, pathWithPrograms());
  await emit('session.created', { info: { id: 'one' } });
  await emit('message.updated', { info: { sessionID: 'one', role: 'user' } });
  await prompt('Another way');
  const { events } = JSON.parse(repo.run(['sessions', 'show', 'one', '--json']).stdout);
  expect(events.map(({ kind }) => kind)).toEqual(['start', 'gap', 'prompt']);
});

test('a refusal stops the call, and a demand goes to the same agent', async () => {
  const path = pathWithScript(`echo '{"refusal":"Not that.","demand":"Lint first."}'`);
  const { hooks, prompts, prompt, tool, finish } = await openCodeIn(new Checkout().init(SHOP), path);
  await prompt('Go.');
  await expect(tool('bash', { command: 'git push' })).rejects.toThrow('Not that.');
  await finish('Done.');
  await hooks.dispose();
  expect(prompts).toMatchObject([{ agent: 'plan', parts: [{ text: 'Lint first.', synthetic: true }] }]);
});

test.each([
  ['fails', `echo '{"refusal":"No."}'; exit 1`],
  ['prints something else', 'echo Welcome'],
  ['prints null', 'echo null'],
  ['never answers', 'exec sleep 60'],
])('a call goes through when ctxkit %s', async (_name, script) => {
  const { hooks } = await openCodeIn(new Checkout().init(SHOP), pathWithScript(script));
  const call = [{ tool: 'bash', sessionID: 'one', callID: 'call_1' }, { args: { command: 'x'.repeat(2 ** 20) } }];
  await expect(hooks['tool.execute.before'](...call)).resolves.toBeUndefined();
});

test('without ctxkit the plugin does nothing', async () => {
  expect((await openCodeIn(new Checkout().init(SHOP), barePath())).hooks).toEqual({});
});
