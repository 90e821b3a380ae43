import { Hono } from 'hono';
import { undo } from '#features/review/changes/history/undo';
import { markFact } from '#features/review/changes/marks';
import { applyApproved, reviewProposal } from '#features/review/changes/proposals/apply';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { listProposals, previewProposal, showProposal } from '#features/review/changes/proposals/detail';
import { draftProposal, propose } from '#features/review/changes/proposals/propose';
import { remember } from '#features/review/changes/proposals/remember';
import type { Workspace } from '#memory/workspace';
import { rememberInput } from '#shared/learned';
import { markInput, marks } from '#shared/marks';
import {
  applied,
  applyInput,
  decisionInput,
  drafted,
  draftInput,
  previewInput,
  proposalDetail,
  proposalList,
  proposalPreview,
  proposalsQuery,
  PROPOSE_ALIASES,
  proposed,
  proposeInput,
  reviewInput,
} from '#shared/proposals';
import { workspaceHolding, workspaceOf, type ApiEnv } from '../context';
import { withBody, withoutInput, withQuery } from '../operation';

function proposalOf(c: Parameters<typeof workspaceOf>[0], id: string): [Workspace, string] {
  return [workspaceHolding(c, 'proposals', id), id];
}

const creates = { returns: proposed, status: 201, aliases: PROPOSE_ALIASES };

export const proposalRoutes = new Hono<ApiEnv>()
  .post(
    '/proposals',
    withBody(proposeInput, { ...creates, summary: 'Propose a change to a .ctx or a rule file' }),
    async (c) => c.json(await propose(workspaceOf(c), c.req.valid('json')), 201),
  )
  .post(
    '/proposals/draft',
    withBody(draftInput, { summary: 'The diff that proposing would give; stores nothing', returns: drafted }),
    async (c) => c.json(await draftProposal(workspaceOf(c), c.req.valid('json'))),
  )
  .post('/remember', withBody(rememberInput, { ...creates, summary: 'Propose one fact' }), async (c) =>
    c.json(await remember(workspaceOf(c), c.req.valid('json')), 201),
  )
  .get(
    '/proposals',
    withQuery(proposalsQuery, {
      summary: 'List proposals, newest first',
      returns: proposalList,
      aliases: PROPOSE_ALIASES,
    }),
    async (c) => c.json(await listProposals(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/proposals/:id',
    withoutInput({ summary: 'A proposal with its diff, origin and checks', returns: proposalDetail }),
    async (c) => c.json(await showProposal(...proposalOf(c, c.req.param('id')))),
  )
  .patch(
    '/proposals/:id',
    withBody(decisionInput, { summary: 'Approve, reject or reopen a proposal', returns: proposalDetail, aliases: {} }),
    async (c) => c.json(await decideProposal(...proposalOf(c, c.req.param('id')), c.req.valid('json'))),
  )
  .post(
    '/proposals/:id/preview',
    withBody(previewInput, { summary: 'The diff and checks for some of its operations', returns: proposalPreview }),
    async (c) => c.json(await previewProposal(...proposalOf(c, c.req.param('id')), c.req.valid('json'))),
  )
  .post(
    '/proposals/:id/review',
    withBody(reviewInput, { summary: 'Approve and apply the version that was reviewed', returns: applied }),
    async (c) => c.json(await reviewProposal(...proposalOf(c, c.req.param('id')), c.req.valid('json'))),
  )
  .post(
    '/proposals/:id/apply',
    withBody(applyInput, { summary: 'Apply an approved proposal', returns: applied }),
    async (c) => c.json(await applyApproved(...proposalOf(c, c.req.param('id')), c.req.valid('json'))),
  )
  .post(
    '/proposals/:id/undo',
    withBody(applyInput, { summary: 'Take back an applied proposal', returns: applied }),
    async (c) => c.json(await undo(...proposalOf(c, c.req.param('id')), c.req.valid('json'))),
  )
  .post('/facts/marks', withBody(markInput, { summary: 'Pin or mute a fact', returns: marks }), async (c) =>
    c.json(await markFact(workspaceOf(c), c.req.valid('json'))),
  );
