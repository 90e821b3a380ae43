import { TestAgent } from './agent';
import { makeRepo } from './repo';

export const CHECKLIST = 'Run `make lint` before committing.';
export const RULES = `# Shop

- ${CHECKLIST}
- Never run \`npm install\`.
- Amounts are whole cents, so convert with \`toCents()\`.
- \`src/tax.ts\` rounds half to even.
- Prefer small modules.
- Keep the logs quiet.
`;
export const FILES = { 'CLAUDE.md': RULES, 'src/cart.ts': 'a', 'src/tax.ts': 'a' };

export function shop(files = {}) {
  const repo = makeRepo({ ...FILES, ...files });
  // A daemon looks at the files only so often, so each request has one of its own.
  const api = (...request) => repo.api()(...request);
  const get = async (path, query = {}) => (await api('GET', `${path}?${new URLSearchParams(query).toString()}`)).body;
  const rule = async (text, query) => (await get('/rules', query)).rules.find((each) => each.text.includes(text));
  const setCheck = async (text, check) => api('POST', '/rules/check', { key: (await rule(text)).key, check });
  const agent = async (session = 's-1') => {
    const started = new TestAgent(repo, 'claude', session);
    await started.start();
    await started.prompt('Change the cart.');
    return started;
  };
  const write = (by, path, new_string) => by.tool('Edit', { file_path: repo.path(path), old_string: 'a', new_string });
  return { repo, api, get, rule, setCheck, agent, write };
}

export async function commitTwice(agent) {
  await agent.edit('src/cart.ts');
  await agent.run('make lint');
  await agent.run('git commit -am one');
  await agent.edit('src/cart.ts');
  await agent.run('git commit -am two', { tool_use_id: 'the-break' });
}
