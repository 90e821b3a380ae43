import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const activityRoutes = new Hono<ApiEnv>();
