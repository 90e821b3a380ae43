import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod/mini';
import { describeChosen } from '#features/admin/daemon/chosen-checkout';
import { changeMark, healthOf } from '#features/admin/daemon/status';
import { syncIfDue } from '#features/admin/team/sync';
import { HOSTS } from '#hosts/registry';
import { statOrNull } from '#platform/files';
import { chosenCheckout, health, repositoryList } from '#shared/server';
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
  .get('/checkout', withoutInput({ summary: 'The checkout that a request picks', returns: chosenCheckout }), (c) =>
    c.json(describeChosen(workspaceOf(c).repository)),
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
        // It ends when the checkout has gone. The page then asks again, and is told so or led to its new place.
        for (let poll = 1; !stream.aborted && statOrNull(workspace.repository.root); poll++) {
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
