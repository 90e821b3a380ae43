import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';

/** The checkouts that a server keeps open between calls. */
export class OpenWorkspaces {
  /** By their root, the last used last. */
  private readonly byRoot = new Map<string, Workspace>();
  private readonly make: (repository: Repository) => Workspace;

  constructor(make: (repository: Repository) => Workspace) {
    this.make = make;
  }

  get all(): Workspace[] {
    return [...this.byRoot.values()];
  }

  open(repository: Repository): Workspace {
    const known = this.byRoot.get(repository.root);
    // After `git init`, or as a new worktree, the folder has its state elsewhere.
    const isSame = known !== undefined && known.repository.git?.dir === repository.git?.dir;
    if (!isSame) known?.close();
    const workspace = isSame ? known : this.make(repository);
    this.byRoot.delete(repository.root);
    this.byRoot.set(repository.root, workspace);
    return workspace;
  }

  /** Closes all but this many of the last used. */
  close(kept = 0): void {
    for (const workspace of this.all.toReversed().slice(kept)) {
      workspace.close();
      this.byRoot.delete(workspace.repository.root);
    }
  }
}
