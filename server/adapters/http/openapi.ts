import type { Hono } from 'hono';
import * as z from 'zod/mini';
import { VERSION } from '#platform/package';
import { errorBody } from '#shared/fields';
import { operationOf, type Operation } from './operation';

const REPOSITORY_PARAMETERS = [
  {
    name: 'repo',
    in: 'query',
    schema: { type: 'string' },
    description: 'An id from /repos. An absolute `cwd` or `repo_root` also picks one.',
  },
  { name: 'worktree', in: 'query', schema: { type: 'string' } },
];

function schemaOf(schema: z.ZodMiniType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}

function asJson(schema: object): object {
  return { 'application/json': { schema } };
}

function describe(path: string, { summary, returns, status = 200, input }: Operation): object {
  const given = input && schemaOf(input.schema, 'input');
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(input?.from === 'query' ? (given?.properties ?? {}) : {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
    required: given?.required?.includes(name) ?? false,
  }));
  return {
    summary,
    parameters: [...inPath, ...inQuery, ...REPOSITORY_PARAMETERS],
    requestBody: given && input.from === 'json' ? { required: true, content: asJson(given) } : undefined,
    security: path.endsWith('/health') ? [] : undefined,
    responses: {
      [status]: { description: 'Done', content: asJson(schemaOf(returns, 'output')) },
      default: { description: 'Refused or failed', content: asJson({ $ref: '#/components/schemas/Error' }) },
    },
  };
}

/** Made from the routes themselves, so it cannot disagree with them. */
export function openApiDocument(routes: Hono['routes']): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const { path, method, handler } of routes) {
    const operation = operationOf(handler);
    if (!operation) continue;
    const template = path.replaceAll(/:(\w+)(\{[^}]*\})?/g, '{$1}');
    paths[template] = { ...paths[template], [method.toLowerCase()]: describe(template, operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'ctxkit', version: VERSION },
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Error: schemaOf(errorBody, 'output') },
    },
    paths,
  };
}
