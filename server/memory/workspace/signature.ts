import { makePrivateFolder, readTextOrNull, writeAtomically } from '#platform/files';
import { hmac, newToken } from '#platform/ids';
import { homePath } from './home';

// What a user has agreed to is kept in the clone, so it follows a move and no other clone has it. An archive can bring
// a git folder along, so the record is signed with a key in the user's own folder.

const KEY_FILE = 'allowance-key';

function withSignature(text: string, key: string): string {
  return `${hmac(key, text)} ${text}`;
}

function newKey(): string {
  const key = newToken();
  makePrivateFolder(homePath());
  writeAtomically(homePath(KEY_FILE), key, 0o600);
  return key;
}

export function signed(text: string): string {
  return withSignature(text, readTextOrNull(homePath(KEY_FILE)) || newKey());
}

/** Null unless this user signed it. */
export function verified(stored: string): string | null {
  const text = stored.slice(stored.indexOf(' ') + 1);
  const key = readTextOrNull(homePath(KEY_FILE));
  return key && stored === withSignature(text, key) ? text : null;
}
