import { Hono } from 'hono';
import { listFacts, showFact } from '#features/browse/facts/facts';
import { find } from '#features/browse/find/find';
import { generateIndex, listSources, showIndex } from '#features/browse/index/memory-index';
import { validate } from '#features/browse/validate/validate';
import { searchFacts } from '#features/packs/search';
import { generatedIndex, generateIndexInput, indexQuery, memoryIndex, sourceList, sourcesQuery } from '#shared/catalog';
import { validateInput, validation } from '#shared/diagnostics';
import { factDetail, factList, factQuery, factsQuery } from '#shared/facts';
import { findQuery, found, searchInput, searchResult } from '#shared/search';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withQuery } from '../operation';

export const memoryRoutes = new Hono<ApiEnv>()
  .get(
    '/memory/search',
    withQuery(searchInput, {
      summary: 'Find facts by their words or files',
      returns: searchResult,
      aliases: { q: 'query' },
    }),
    async (c) => c.json(await searchFacts(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/find',
    withQuery(findQuery, { summary: 'Facts, files, work items and settings, by parts of words', returns: found }),
    async (c) => c.json(await find(workspaceOf(c), c.req.valid('query'))),
  )
  .get('/facts', withQuery(factsQuery, { summary: 'List facts in file order', returns: factList }), async (c) =>
    c.json(await listFacts(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/facts/:key',
    withQuery(factQuery, {
      summary: 'A fact, by encoded key or by id, with its revisions and deliveries',
      returns: factDetail,
    }),
    async (c) => c.json(await showFact(workspaceOf(c), c.req.param('key'), c.req.valid('query'))),
  )
  .get(
    '/sources',
    withQuery(sourcesQuery, { summary: 'List sources, largest first', returns: sourceList }),
    async (c) => c.json(await listSources(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/validate',
    withQuery(validateInput, { summary: 'Check the sources and the config', returns: validation }),
    async (c) => c.json(await validate(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/index',
    withQuery(indexQuery, { summary: 'Every source, with the refs between them', returns: memoryIndex }),
    async (c) => c.json(await showIndex(workspaceOf(c), c.req.valid('query'))),
  )
  .post(
    '/index/generate',
    withBody(generateIndexInput, { summary: 'Write .ctxl/index.yaml', returns: generatedIndex }),
    async (c) => c.json(await generateIndex(workspaceOf(c), c.req.valid('json'))),
  );
