import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const optimizeRoutes = new Hono<ApiEnv>();
