import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'fixtures' ? 'e2e/fixtures/save.ts' : '{server,shared,web,e2e}/**/*.test.ts'],
    setupFiles: ['server/testing/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The default leaves one core idle, which on a small machine is half of it.
    maxWorkers: '100%',
    // Loading the source once for each worker, rather than for each file, saves minutes.
    isolate: false,
  },
}));
