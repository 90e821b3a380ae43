import { join } from 'node:path';
import { PLANNING } from '#features/integrations/planning/tree';
import { findTracker } from '#memory/trackers/locate';
import { describeCheckout } from '#memory/workspace/checkouts';
import { isDemo } from '#memory/workspace/demo-marker';
import { repositoryName, type Repository } from '#memory/workspace/repository';
import { statOrNull } from '#platform/files';
import type { ChosenCheckout } from '#shared/server';

function hasTracker(repository: Repository): boolean {
  try {
    return findTracker(repository) !== null;
  } catch {
    // There is one that cannot be read, and its page says why.
    return true;
  }
}

/** Every page waits for this, so it reads neither the catalog nor the ledger. */
export function describeChosen(repository: Repository): ChosenCheckout {
  return {
    id: repository.id,
    name: repositoryName(repository),
    demo: isDemo(repository),
    worktree: describeCheckout(repository),
    has: {
      git: Boolean(repository.git),
      tracker: hasTracker(repository),
      planning: statOrNull(join(repository.root, PLANNING))?.isDirectory() === true,
    },
  };
}
