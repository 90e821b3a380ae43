import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const changeRoutes = new Hono<ApiEnv>();
