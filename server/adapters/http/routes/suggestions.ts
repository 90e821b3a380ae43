import { Hono } from 'hono';
import {
  acceptSuggestion,
  dismissSuggestion,
  restoreSuggestion,
  showSuggestion,
} from '#features/review/suggestions/answer';
import { listSuggestions } from '#features/review/suggestions/suggestions';
import {
  acceptedSuggestion,
  acceptInput,
  dismissedSuggestion,
  suggestionDetail,
  suggestionList,
} from '#shared/suggestions';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withoutInput } from '../operation';

export const suggestionRoutes = new Hono<ApiEnv>()
  .get(
    '/suggestions',
    withoutInput({ summary: 'Changes that past sessions speak for', returns: suggestionList }),
    async (c) => c.json(await listSuggestions(workspaceOf(c))),
  )
  .get(
    '/suggestions/:id',
    withoutInput({ summary: 'A suggestion with its diff', returns: suggestionDetail }),
    async (c) => c.json(await showSuggestion(workspaceOf(c), c.req.param('id'))),
  )
  .post(
    '/suggestions/:id/accept',
    withBody(acceptInput, {
      summary: 'Make a suggestion a proposal, or write it to the config',
      returns: acceptedSuggestion,
    }),
    async (c) => c.json(await acceptSuggestion(workspaceOf(c), c.req.param('id'), c.req.valid('json'))),
  )
  .post(
    '/suggestions/:id/dismiss',
    withoutInput({ summary: 'Put a suggestion away', returns: dismissedSuggestion }),
    async (c) => c.json(await dismissSuggestion(workspaceOf(c), c.req.param('id'))),
  )
  .post(
    '/suggestions/:id/restore',
    withoutInput({ summary: 'Bring back a suggestion that was put away', returns: dismissedSuggestion }),
    async (c) => c.json(await restoreSuggestion(workspaceOf(c), c.req.param('id'))),
  );
