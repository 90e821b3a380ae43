import { Hono } from 'hono';
import { decideCheck } from '#features/review/proposed-checks/decide';
import { listProposedChecks } from '#features/review/proposed-checks/list';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { listUnchecked } from '#features/review/proposed-checks/unchecked';
import * as checks from '#shared/check-proposals';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withQuery } from '../operation';

export const checkRoutes = new Hono<ApiEnv>()
  .get(
    '/checks/unchecked',
    withQuery(checks.uncheckedQuery, {
      summary: 'The rules with no check, and how to write one',
      returns: checks.uncheckedRules,
    }),
    async (c) => c.json(await listUnchecked(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/checks/proposals',
    withQuery(checks.checkProposalsQuery, {
      summary: 'Proposed checks, with what they would have flagged',
      returns: checks.checkProposalList,
    }),
    async (c) => c.json(await listProposedChecks(workspaceOf(c), c.req.valid('query'))),
  )
  .post(
    '/checks/proposals',
    withBody(checks.proposeChecksInput, { summary: 'Propose checks for rules', returns: checks.proposedChecks }),
    async (c) => c.json(await proposeChecks(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/checks/proposals/:id',
    withBody(checks.checkDecisionInput, {
      summary: 'Apply or reject a proposed check, or undo either',
      returns: checks.checkProposal,
    }),
    async (c) => c.json(await decideCheck(workspaceOf(c), c.req.param('id'), c.req.valid('json').decision)),
  );
