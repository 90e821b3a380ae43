import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'fixtures' ? 'e2e/fixtures/save.ts' : '{server,shared,web,e2e}/**/*.test.ts'],
    setupFiles: ['server/testing/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Loading the tokenizer once for each worker, rather than for each file, halves the run.
    isolate: false,
  },
}));
