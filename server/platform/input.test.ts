import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { parseInput } from './input';

const schema = z.object({
  request: z.string(),
  format: z.optional(z.enum(['markdown', 'json'])),
  files: z.optional(z.array(z.string('expected a path'))),
});

test.each([
  [{}, 'request is required.'],
  [{ request: 1, files: 'a' }, 'request: expected text; files: expected a list.'],
  [{ request: '', format: 'xml' }, 'format: expected one of markdown, json.'],
  [{ request: '', files: [1] }, 'files.0: expected a path.'],
  [undefined, 'the input: expected an object.'],
])('%j is refused in plain words', (input, message) => {
  expect(() => parseInput(schema, input)).toThrow(message);
});
