import { encode } from '@toon-format/toon';

/** The file of one pm task. */
export function pmTask(id: string, fields: object = {}) {
  const task = { id, title: `Task ${id}`, type: 'Task', status: 'open', priority: 2, body: '', ...fields };
  return { [`.agents/pm/tasks/${id}.toon`]: encode(task) };
}

/** A pm tracker whose first task has criteria with each kind of evidence, and one with none. */
export const SHOP_TRACKER = {
  '.agents/pm/settings.json': '{"id_prefix": "shop-", "search": {"api_key": "kept-private"}}',
  ...pmTask('shop-1', {
    acceptance_criteria:
      'invoice.ts rounds half to even; Tests cover refunds; shop-2 is done; Finance agrees; It is quick',
    files: [{ path: 'src/billing/invoice.ts' }, { path: 'src/auth/login.ts' }],
    tests: [{ command: 'touch ran-the-test' }],
    notes: [{ text: 'Started on Monday. AC4 was confirmed by mail. AC55 is unrelated.' }],
  }),
  ...pmTask('shop-2', { status: 'closed' }),
};
