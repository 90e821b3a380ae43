import { Hono } from 'hono';
import { checkConfig, showConfig } from '#features/browse/config/config';
import { setSetting, undoSetting } from '#features/browse/config/set-setting';
import {
  configCheck,
  configCheckInput,
  configQuery,
  configReport,
  settingChange,
  settingInput,
  settingUndoInput,
} from '#shared/config';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withQuery } from '../operation';

export const configRoutes = new Hono<ApiEnv>()
  .get(
    '/config',
    withQuery(configQuery, { summary: 'Each setting in force, and the layer that set it', returns: configReport }),
    async (c) => c.json(await showConfig(workspaceOf(c), c.req.valid('query'))),
  )
  .post(
    '/config',
    withBody(settingInput, { summary: "Change one setting in the repository's config", returns: settingChange }),
    async (c) => c.json(await setSetting(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/config/undo',
    withBody(settingUndoInput, { summary: 'Take back a change of a setting', returns: settingChange }),
    async (c) => c.json(await undoSetting(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/config/validate',
    withBody(configCheckInput, { summary: 'Check a config without saving it', returns: configCheck }),
    async (c) => c.json(await checkConfig(c.req.valid('json'))),
  );
