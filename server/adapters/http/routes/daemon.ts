import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod/mini';
import { changeMark, healthOf } from '#features/admin/daemon/status';
import { syncIfDue } from '#features/admin/team/sync';
import { HOSTS } from '#hosts/registry';
import { health, repositoryList } from '#shared/server';
import { hostList } from '#shared/setup';
import { workspaceOf, type ApiEnv } from '../context';
import { withoutInput } from '../operation';

const POLL_MS = 300;
const POLLS_BETWEEN_PINGS = 30;

export const daemonRoutes = new Hono<ApiEnv>()
  .get('/health', withoutInput({ summary: 'Whether the daemon is up. Needs no token.', returns: health }), (c) =>
    c.json(healthOf(() => c.var.repositories.workspaceFor({}))),
  )
  .get('/repos', withoutInput({ summary: 'The repositories that the daemon serves', returns: repositoryList }), (c) =>
    c.json(c.var.repositories.list()),
  )
  .get('/hosts', withoutInput({ summary: 'The agent hosts that `ctxkit install` knows', returns: hostList }), (c) =>
    c.json({ hosts: HOSTS.map(({ name, title }) => ({ name, title })) }),
  )
  .get(
    '/live',
    withoutInput({ summary: 'Server-sent `change` events, also for writes by other processes', returns: z.string() }),
    (c) => {
      const workspace = workspaceOf(c);
      return streamSSE(c, async (stream) => {
        let sent = '';
        for (let poll = 1; !stream.aborted; poll++) {
          syncIfDue(workspace);
          // The page's own requests will show what is wrong.
          const mark = await changeMark(workspace).catch(() => 'failing');
          if (mark !== sent) await stream.writeSSE({ event: 'change', data: mark });
          else if (poll % POLLS_BETWEEN_PINGS === 0) await stream.writeSSE({ event: 'ping', data: '' });
          sent = mark;
          await stream.sleep(POLL_MS);
        }
      });
    },
  );
