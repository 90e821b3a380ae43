import { Hono } from 'hono';
import { planEntryMove } from '#features/review/editing/move-entries';
import { outlineRuleFile } from '#features/review/editing/outline';
import { entryMove, entryMoveInput, ruleFile, ruleFileQuery } from '#shared/rule-file';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withQuery } from '../operation';

export const editingRoutes = new Hono<ApiEnv>()
  .get(
    '/rules/file',
    withQuery(ruleFileQuery, { summary: 'A file’s headings, and its copies for other hosts', returns: ruleFile }),
    async (c) => c.json(await outlineRuleFile(workspaceOf(c), c.req.valid('query').source)),
  )
  .post(
    '/rules/move-entries',
    withBody(entryMoveInput, {
      summary: 'The two proposals that would move entries to another .ctx',
      returns: entryMove,
    }),
    async (c) => c.json(await planEntryMove(workspaceOf(c), c.req.valid('json'))),
  );
