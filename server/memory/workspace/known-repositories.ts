import { existsSync } from 'node:fs';
import { listOrEmpty, makePrivateFolder, readTextOrNull, writeAtomically } from '#platform/files';
import { listCheckouts } from './checkouts';
import { homePath } from './home';
import { repositoryAt, type Repository } from './repository';

// The daemon serves only repositories where the CLI has run. One file each, so that writers never race.

export function rememberRepository(repository: Repository): void {
  const file = homePath('repos', repository.id);
  if (existsSync(readTextOrNull(file) ?? '')) return;
  try {
    makePrivateFolder(homePath('repos'));
    writeAtomically(file, (listCheckouts(repository)[0] ?? repository).root, 0o600);
  } catch {
    // In a sandbox the home folder is read-only, and a pack does not depend on this.
  }
}

export function knownRepository(id: string): Repository | null {
  const root = /^[0-9a-f]{12}$/.test(id) ? readTextOrNull(homePath('repos', id)) : null;
  const repository = root !== null && existsSync(root) ? repositoryAt(root) : null;
  return repository?.id === id ? repository : null;
}

export function knownRepositories(): Repository[] {
  return listOrEmpty(homePath('repos')).flatMap((id) => knownRepository(id) ?? []);
}
