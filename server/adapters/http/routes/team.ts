import { Hono } from 'hono';
import { joinTeam, requireOwnRemote, termsOfJoining } from '#features/admin/team/join';
import { factsOfTeamSession } from '#features/admin/team/session';
import { teamStatusOf } from '#features/admin/team/status';
import { leaveTeam, syncTeam } from '#features/admin/team/sync';
import { joinInput, joinQuery, joinTerms, sharedFacts, syncInput, syncResult, teamStatus } from '#shared/team';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withoutInput, withQuery } from '../operation';

export const teamRoutes = new Hono<ApiEnv>()
  .get('/team', withoutInput({ summary: 'The team’s members, and the last sync', returns: teamStatus }), (c) =>
    c.json(teamStatusOf(workspaceOf(c))),
  )
  .get(
    '/team/terms',
    withQuery(joinQuery, { summary: 'What joining would share, and with whom', returns: joinTerms }),
    async (c) => {
      const [workspace, { remote }] = [workspaceOf(c), c.req.valid('query')];
      await requireOwnRemote(workspace, remote);
      return c.json(await termsOfJoining(workspace, remote));
    },
  )
  .post(
    '/team/join',
    withBody(joinInput, { summary: 'Join the team on one of the clone’s remotes, and sync', returns: syncResult }),
    async (c) => {
      const [workspace, input] = [workspaceOf(c), c.req.valid('json')];
      await requireOwnRemote(workspace, input.remote);
      return c.json(await joinTeam(workspace, input, 'script'));
    },
  )
  .post(
    '/team/sync',
    withBody(syncInput, { summary: 'Fetch and push what has changed', returns: syncResult }),
    async (c) =>
      c.json(await syncTeam(workspaceOf(c), { attendance: 'script', isReadOnly: c.req.valid('json').read_only })),
  )
  .post(
    '/team/leave',
    withoutInput({ summary: 'Remove this clone’s data from the remote', returns: syncResult }),
    async (c) => c.json(await leaveTeam(workspaceOf(c), 'script')),
  )
  .get(
    '/team/sessions/:id/facts',
    withoutInput({ summary: 'The facts that a teammate’s session was given', returns: sharedFacts }),
    async (c) => c.json(await factsOfTeamSession(workspaceOf(c), c.req.param('id'))),
  );
