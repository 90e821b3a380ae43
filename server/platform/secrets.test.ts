import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SECRETS } from '#testing/secrets';
import { boundPayload } from './payload';
import { findSecrets, redact, sanitize } from './secrets';

test.each(SECRETS)('redacts a %s, and only once', (_, text, secret) => {
  const redacted = redact(text);
  expect(redacted).not.toContain(secret);
  expect(redacted).toContain('[REDACTED]');
  expect(findSecrets(redacted)).toEqual([]);
});

test.each([
  'fixed in 3f786850e387550fdab836ed7e6dc881de23001b',
  'function refresh(token: string, password: string)',
  'const token = await readToken(request)',
  'Set API_KEY=$API_KEY or API_KEY=<your key>',
  'Send a Bearer token in the header',
  'max_tokens: 4096',
  'Pass --token to the CLI',
  'A file that starts with `-----BEGIN PRIVATE KEY-----` is never committed',
  'connect(password=password, token: Uint8Array)',
  'design token: color-blue-500, password: argon2id, second-pass: es2022',
  'TOKEN_URL=https://example.com/token',
  'http://localhost:3000/users/@me',
  'see https://example.com:8080/docs and git@example.com:shop.git',
  'the key src/components/checkout/PaymentForm2.tsx',
  'Open `/?token=e2e-test-token`, with GATEWAY_AUTH_TOKEN=e2e-test-token, LLM_API_KEY=mock-api-key, and wait',
  'SESSION_TOKEN=sess_... or NODE_AUTHKEY=node-auth-xxx or CLIENT_SECRET=test',
  '# ENCRYPTION_KEY=my-secret-passphrase',
  'npm_config_ignore_scripts and task-runner-for-everything',
])('leaves alone: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('no part of a secret survives, wherever the text is cut', () => {
  const property = fc.property(
    fc.constantFrom(...SECRETS),
    fc.lorem(),
    fc.integer({ min: 5, max: 200 }),
    ([, text, secret], words, limit) => {
      const kept = sanitize(`${words} ${text} ${words}`, limit);
      expect(kept.length).toBeLessThanOrEqual(limit);
      expect(kept).not.toContain(secret.slice(0, 6));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a payload is redacted at every depth and by field name, and is bounded', () => {
  const payload = {
    env: { DB_PASSWORD: 'swordfish', api_key: ['swordfish'] },
    variables: [{ name: 'DB_PASSWORD', value: 'swordfish' }],
    out: [{ text: 'PGPASSWORD=swordfish' }],
    rows: Array(5000).fill('x'.repeat(900)),
  };
  const stored = JSON.stringify(boundPayload(payload, 4000));
  expect(stored).not.toContain('swordfish');
  expect(stored.length).toBeLessThan(4500);
});
