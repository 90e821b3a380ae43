import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const bootstrapRoutes = new Hono<ApiEnv>();
