import { afterEach, beforeEach, vi } from 'vitest';
import { cleanUp, isolatedEnvironment, scratchFolder } from './sandbox';

// vitest.config.ts sets it for this process. The short ones that it starts would only waste memory.
delete process.env.GLIBC_TUNABLES;

beforeEach(() => {
  for (const [name, value] of Object.entries(isolatedEnvironment(scratchFolder()))) vi.stubEnv(name, value);
});

afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await cleanUp();
  vi.unstubAllEnvs();
});
