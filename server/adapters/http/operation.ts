import type { Context, MiddlewareHandler } from 'hono';
import type * as z from 'zod/mini';
import { requirePerson } from '#features/observe/rules/people';
import { parseInput, withAliases } from '#platform/input';
import { workspaceOf, type ApiEnv } from './context';

/** What openapi.json says about a route. */
export interface Operation {
  summary: string;
  returns: z.ZodMiniType;
  status?: number;
  /** Other names that the input's fields may have. */
  aliases?: Record<string, string>;
  input?: { from: 'query' | 'json'; schema: z.ZodMiniType };
}

type Input = z.ZodMiniType<object>;
type Checked<From extends string, Schema extends Input> = MiddlewareHandler<
  ApiEnv,
  string,
  { in: Record<From, z.input<Schema>>; out: Record<From, z.output<Schema>> }
>;

const operations = new WeakMap<object, Operation>();

export function operationOf(handler: object): Operation | undefined {
  return operations.get(handler);
}

/** A parameter that is given several times is a list. */
function queryOf(c: Context): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(c.req.queries()).map(([name, values]) => [name, values.length > 1 ? values : values[0]]),
  );
}

function checked<From extends 'query' | 'json', Schema extends Input>(
  from: From,
  schema: Schema,
  operation: Operation,
): Checked<From, Schema> {
  const handler: Checked<From, Schema> = (c, next) => {
    const given = from === 'json' ? c.var.body : queryOf(c);
    const input = parseInput(schema, operation.aliases ? withAliases(given, operation.aliases) : given);
    if ('person' in input && typeof input.person === 'string') requirePerson(workspaceOf(c).ledger, input.person);
    c.req.addValidatedData(from, input);
    return next();
  };
  operations.set(handler, { ...operation, input: { from, schema } });
  return handler;
}

/** Documents a route and checks its query. The dashboard's client takes its types from this. */
export function withQuery<Schema extends Input>(schema: Schema, operation: Operation): Checked<'query', Schema> {
  return checked('query', schema, operation);
}

export function withBody<Schema extends Input>(schema: Schema, operation: Operation): Checked<'json', Schema> {
  return checked('json', schema, operation);
}

export function withoutInput(operation: Operation): MiddlewareHandler<ApiEnv> {
  const handler: MiddlewareHandler<ApiEnv> = (_, next) => next();
  operations.set(handler, operation);
  return handler;
}
