import { defineConfig, type Plugin } from 'vitest/config';

/** These start dozens of processes. A hook under test beside them would run out of time, so they run last and alone. */
const CROWDS = ['e2e/cli/{stress,daemon}.test.ts'];

const PROJECTS = [
  { name: 'unit', include: ['{server,shared,web,e2e}/**/*.test.ts'], exclude: CROWDS, maxWorkers: '100%' },
  { name: 'crowds', include: CROWDS, maxWorkers: 1, sequence: { groupOrder: 1 } },
];
/** Those that make no repository and start no program. */
const PURE = ['{server/platform,server/hosts,shared,web}/**/*.test.ts', 'server/structure.test.ts'];
const QUICK = [{ name: 'quick', include: PURE, globalSetup: 'server/testing/vocabulary.ts' }];
const FIXTURES = [{ name: 'fixtures', include: ['e2e/fixtures/save.ts'] }];

/** Vitest asks packages for their `development` builds. The Markdown parser's is far slower than the one that we ship. */
const AS_SHIPPED: Plugin = {
  name: 'as-shipped',
  configEnvironment(_, { resolve = {} }) {
    resolve.conditions = resolve.conditions?.filter((condition) => !condition.includes('development'));
  },
};

const EVERY_PROJECT = {
  setupFiles: ['server/testing/setup.ts'],
  // Linux copies a worker's page tables for every git that it starts, and large pages make those short.
  env: { GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1' },
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // Loading the source once for each worker, rather than for each file, saves minutes.
  isolate: false,
};

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: 'server/testing/scratch-root.ts',
    projects: ({ fixtures: FIXTURES, quick: QUICK }[mode] ?? PROJECTS).map((project) => ({
      plugins: [AS_SHIPPED],
      test: { ...EVERY_PROJECT, ...project },
    })),
  },
}));
