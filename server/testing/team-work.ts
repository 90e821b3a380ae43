import { teamStatusOf } from '#features/admin/team/status';
import { rulesReport } from '#features/observe/rules/rules';
import { TestAgent } from './agent';
import { Team, type Member } from './team';

const LINT = '- Run `make lint` before committing.\n';
export const FILES = {
  'CLAUDE.md': `${LINT}- Invoices are rounded in \`src/invoice.ts\`.\n- Storybook starts with \`make storybook\`.\n`,
  '.gitignore': 'CLAUDE.local.md\n',
  'src/invoice.ts': 'a\n',
};
export const PAGE = { limit: 50, offset: 0 };

export async function work(member: Member, session: string, keepsRule = false) {
  const agent = new TestAgent(member, 'claude', session);
  await agent.start();
  await agent.prompt('Mend the walrus');
  await agent.edit('src/invoice.ts');
  if (keepsRule) await agent.run('make lint');
  await agent.run('git commit -am "Round the pelican"');
  return agent;
}

export async function counts({ workspace }: Member, query = {}) {
  const { sessions, rules } = await rulesReport(workspace, { source: 'CLAUDE.md', ...query });
  return [sessions, ...rules.map((rule) => `${rule.status} ${rule.followed} ${rule.broken} ${rule.came_up}`)];
}

export async function pair() {
  const team = new Team(FILES);
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  await work(one, 'first');
  await work(two, 'second', true);
  await one.join();
  await two.join();
  await one.sync();
  return { team, one, two, ref: teamStatusOf(one.workspace).ref };
}

export const BOTH = [2, 'broken 1 1 1', 'came_up 0 0 2', 'never_came_up 0 0 0'];
