import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Checkout } from '#testing/checkout';

const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
const PARTS = ['.ctx', 'CONTRIBUTING.md', 'package.json', 'docs', 'e2e', 'server', 'shared', 'web'];

// A copy, so that the test keeps no state in the developer's own checkout.
test('this project’s own .ctx files are valid, and name only files and scripts that exist', () => {
  const copy = new Checkout();
  for (const part of PARTS) cpSync(`${PROJECT}/${part}`, copy.path(part), { recursive: true });
  const validation = copy.json('validate', '--check-files');
  expect(validation).toMatchObject({ errors: [], warnings: [] });
  expect(validation.sources).toBeGreaterThanOrEqual(3);
  expect(copy.json('drift', '--strict').results).toEqual([]);
});
