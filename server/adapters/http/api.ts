import { Hono } from 'hono';
import type { ApiEnv } from './context';
import { activityRoutes } from './routes/activity';
import { bootstrapRoutes } from './routes/bootstrap';
import { changeRoutes } from './routes/changes';
import { checkRoutes } from './routes/checks';
import { configRoutes } from './routes/config';
import { daemonRoutes } from './routes/daemon';
import { doctorRoutes } from './routes/doctor';
import { driftRoutes } from './routes/drift';
import { editingRoutes } from './routes/editing';
import { importRoutes } from './routes/import';
import { memoryRoutes } from './routes/memory';
import { optimizeRoutes } from './routes/optimize';
import { packRoutes } from './routes/packs';
import { planRoutes } from './routes/plan';
import { pullRequestRoutes } from './routes/pull-request';
import { replayRoutes } from './routes/replay';
import { ruleRoutes } from './routes/rules';
import { sessionRoutes } from './routes/sessions';
import { snapshotRoutes } from './routes/snapshot';
import { speckitRoutes } from './routes/speckit';
import { suggestionRoutes } from './routes/suggestions';
import { teamRoutes } from './routes/team';
import { usageRoutes } from './routes/usage';
import { workRoutes } from './routes/work';
import { workCheckRoutes } from './routes/work-checks';

export const api = new Hono<ApiEnv>()
  .route('/', daemonRoutes)
  .route('/', packRoutes)
  .route('/', memoryRoutes)
  .route('/', usageRoutes)
  .route('/', importRoutes)
  .route('/', sessionRoutes)
  .route('/', activityRoutes)
  .route('/', changeRoutes)
  .route('/', replayRoutes)
  .route('/', suggestionRoutes)
  .route('/', editingRoutes)
  .route('/', driftRoutes)
  .route('/', ruleRoutes)
  .route('/', checkRoutes)
  .route('/', bootstrapRoutes)
  .route('/', pullRequestRoutes)
  .route('/', speckitRoutes)
  .route('/', workRoutes)
  .route('/', workCheckRoutes)
  .route('/', snapshotRoutes)
  .route('/', planRoutes)
  .route('/', optimizeRoutes)
  .route('/', teamRoutes)
  .route('/', doctorRoutes)
  .route('/', configRoutes);

/** All that the dashboard takes from the server. */
export type Api = typeof api;
