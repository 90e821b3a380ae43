import { Hono } from 'hono';
import { showFolderFacts } from '#features/browse/map/folder-facts';
import { showLinks } from '#features/browse/map/links';
import { showMap } from '#features/browse/map/tree';
import { showCodeChange } from '#features/review/drift/code-change';
import { countDrift, reportDrift } from '#features/review/drift/drift';
import { showMend } from '#features/review/drift/mends';
import { resolveDrift } from '#features/review/drift/resolve';
import {
  driftChange,
  driftCounts,
  driftMend,
  driftQuery,
  driftReport,
  resolvedDrift,
  resolveDriftInput,
} from '#shared/drift';
import { mapFacts, mapFactsQuery, mapLinks, mapLinksQuery, mapQuery, mapTree } from '#shared/map';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withoutInput, withQuery } from '../operation';

export const driftRoutes = new Hono<ApiEnv>()
  .get(
    '/drift',
    withQuery(driftQuery, { summary: 'Facts that the code has left behind', returns: driftReport }),
    async (c) => c.json(await reportDrift(workspaceOf(c), c.req.valid('query'))),
  )
  .get('/drift/counts', withoutInput({ summary: 'How many findings there are', returns: driftCounts }), async (c) =>
    c.json(await countDrift(workspaceOf(c))),
  )
  .get(
    '/drift/:id/change',
    withoutInput({ summary: 'The code change behind a finding', returns: driftChange }),
    async (c) => c.json(await showCodeChange(workspaceOf(c), c.req.param('id'))),
  )
  .get(
    '/drift/:id/mend',
    withoutInput({ summary: 'The edits that would mend a finding', returns: driftMend }),
    async (c) => c.json(await showMend(workspaceOf(c), c.req.param('id'))),
  )
  .post(
    '/drift/resolve',
    withBody(resolveDriftInput, { summary: 'Mend, mute or dismiss findings', returns: resolvedDrift }),
    async (c) => c.json(await resolveDrift(workspaceOf(c), c.req.valid('json'))),
  )
  .get('/map', withQuery(mapQuery, { summary: 'Memory below a folder, as a tree', returns: mapTree }), async (c) =>
    c.json(await showMap(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/map/links',
    withQuery(mapLinksQuery, { summary: 'Inheritance and refs between sources', returns: mapLinks }),
    async (c) => c.json(await showLinks(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/map/facts',
    withQuery(mapFactsQuery, { summary: "A folder's own or effective facts", returns: mapFacts }),
    async (c) => c.json(await showFolderFacts(workspaceOf(c), c.req.valid('query'))),
  );
