import en from 'zod/v4/locales/en.js';
import * as z from 'zod/mini';
import { isRecord } from './collections';
import { CtxkitError } from './errors';

// The setting is global, and a program that imports ctxkit may have chosen its own language.
if (!z.config().localeError) z.config(en());

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** For the two commonest faults, where a schema has no wording of its own. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return `expected ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code !== 'invalid_value') return undefined;
  return `expected ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
}

/** Checks what a caller sent. Every adapter uses this, so that they all refuse in the same words. */
export function parseInput<Schema extends z.ZodMiniType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = z.safeParse(schema, input, { reportInput: true, error: inPlainWords });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => {
    const field = issue.path.join('.');
    if (field === '') return issue.code === 'invalid_type' ? `the input: ${issue.message}` : issue.message;
    const missing = issue.input === undefined && issue.code !== 'custom';
    return missing ? `${field} is required` : `${field}: ${issue.message}`;
  });
  throw new CtxkitError('invalid', `${problems.join('; ')}.`);
}

/** The input with other names for its fields replaced by ours. A null counts as left out. */
export function withAliases(input: unknown, aliases: Record<string, string>): unknown {
  if (!isRecord(input)) return input;
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const renamed = given.filter(([name]) => Object.hasOwn(aliases, name)).map(([name, value]) => [aliases[name], value]);
  return Object.fromEntries([...renamed, ...given]);
}
