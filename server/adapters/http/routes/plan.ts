import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const planRoutes = new Hono<ApiEnv>();
