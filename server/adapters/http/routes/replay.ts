import { Hono } from 'hono';
import { checkExpectations } from '#features/review/replay/check';
import { replay } from '#features/review/replay/replay';
import { saveExpectation } from '#features/review/replay/save';
import {
  checkInput,
  checkReport,
  replayInput,
  replayReport,
  savedExpectation,
  saveExpectationInput,
} from '#shared/replay';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody } from '../operation';

export const replayRoutes = new Hono<ApiEnv>()
  .post(
    '/replay',
    withBody(replayInput, { summary: 'Run recorded requests again, recording nothing', returns: replayReport }),
    async (c) => c.json(await replay(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/expectations',
    withBody(saveExpectationInput, {
      summary: 'Save the facts that a request must or must not get',
      returns: savedExpectation,
    }),
    async (c) => c.json(await saveExpectation(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/expectations/check',
    withBody(checkInput, { summary: 'Test memory against the saved expectations', returns: checkReport }),
    async (c) => c.json(await checkExpectations(workspaceOf(c), c.req.valid('json'))),
  );
