import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const workRoutes = new Hono<ApiEnv>();
