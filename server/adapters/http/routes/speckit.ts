import { Hono } from 'hono';
import type { ApiEnv } from '../context';

export const speckitRoutes = new Hono<ApiEnv>();
