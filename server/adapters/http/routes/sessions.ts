import { Hono } from 'hono';
import { logEvent } from '#features/observe/agents/log-event';
import { sessionsWithBreaks } from '#features/observe/rules/summary';
import { endSession, startSession } from '#features/observe/sessions/sessions';
import { showSession } from '#memory/ledger/reports/sessions';
import { showEvent } from '#memory/ledger/reports/timeline';
import {
  endSessionInput,
  eventDetail,
  eventInput,
  loggedEvent,
  session,
  sessionDetail,
  sessionList,
  sessionQuery,
  sessionsQuery,
  startSessionInput,
} from '#shared/sessions';
import { workspaceHolding, workspaceOf, type ApiEnv } from '../context';
import { withBody, withoutInput, withQuery } from '../operation';

const START_ALIASES = { cwd: 'working_dir', agent: 'agent_id' };

export const sessionRoutes = new Hono<ApiEnv>()
  .post(
    '/sessions',
    withBody(startSessionInput, { summary: 'Start a session', returns: session, status: 201, aliases: START_ALIASES }),
    (c) => c.json(startSession(workspaceOf(c), c.req.valid('json')), 201),
  )
  .get(
    '/sessions',
    withQuery(sessionsQuery, { summary: 'List sessions, newest first', returns: sessionList }),
    async (c) => c.json(await sessionsWithBreaks(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/sessions/:id',
    withQuery(sessionQuery, { summary: 'A session and its timeline', returns: sessionDetail }),
    (c) => {
      const id = c.req.param('id');
      return c.json(showSession(workspaceHolding(c, 'sessions', id).ledger, id, c.req.valid('query').payloads));
    },
  )
  .get(
    '/sessions/:id/events/:event_id',
    withoutInput({ summary: 'One event, with its whole text, its evidence and its misses', returns: eventDetail }),
    (c) => {
      const { id, event_id } = c.req.param();
      return c.json(showEvent(workspaceHolding(c, 'sessions', id).ledger, id, event_id));
    },
  )
  .patch('/sessions/:id', withBody(endSessionInput, { summary: 'End a session', returns: session }), (c) =>
    c.json(endSession(workspaceHolding(c, 'sessions', c.req.param('id')), c.req.param('id'))),
  )
  .post(
    '/sessions/:id/events',
    withBody(eventInput, {
      summary: 'Log a tool call; edits and commands become evidence',
      returns: loggedEvent,
      status: 201,
    }),
    async (c) =>
      c.json(
        await logEvent(workspaceHolding(c, 'sessions', c.req.param('id')), c.req.param('id'), c.req.valid('json')),
        201,
      ),
  );
