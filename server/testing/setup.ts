import { afterEach, beforeEach, vi } from 'vitest';
import { cleanUp, isolatedEnvironment, scratchFolder } from './sandbox';

beforeEach(() => {
  for (const [name, value] of Object.entries(isolatedEnvironment(scratchFolder()))) vi.stubEnv(name, value);
});

afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await cleanUp();
  vi.unstubAllEnvs();
});
