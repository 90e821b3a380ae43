import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const snapshotRoutes = new Hono<ApiEnv>();
