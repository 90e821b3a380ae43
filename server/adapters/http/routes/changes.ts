import { Hono } from 'hono';
import type { ApiEnv } from '../context';
import { conflictRoutes } from './conflicts';
import { historyRoutes } from './history';
import { proposalRoutes } from './proposals';

export const changeRoutes = new Hono<ApiEnv>()
  .route('/', proposalRoutes)
  .route('/', conflictRoutes)
  .route('/', historyRoutes);
