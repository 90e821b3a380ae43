import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const workCheckRoutes = new Hono<ApiEnv>();
