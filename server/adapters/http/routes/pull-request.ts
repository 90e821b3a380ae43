import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const pullRequestRoutes = new Hono<ApiEnv>();
