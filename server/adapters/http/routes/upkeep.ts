import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const upkeepRoutes = new Hono<ApiEnv>();
