import { pathsEndingIn } from '#memory/catalog/paths';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { isPrivatePath } from '#memory/private-files';
import { readInside, resolveInside } from '#platform/files';
import { redact } from '#platform/secrets';
import { clip, decodeText, stripControls } from '#platform/text';
import type { ConflictDetail } from '#shared/conflicts';
import { LIMITS } from '#shared/limits';

const LINES_SHOWN = 12;

/** The first file that the fact names. One that git ignores, or that the policy hides, is never shown. */
export function excerptFor({ catalog, repository, survey }: Memory, key: string): ConflictDetail['excerpt'] {
  const [fact] = factsWith(catalog, 'key', [key]);
  const isPrivate = (path: string): boolean => isPrivatePath(survey, path);
  for (const path of fact?.files ?? []) {
    const isListed = pathsEndingIn(catalog, path, 50).includes(path);
    if (!isListed || [path, resolveInside(repository.root, path) ?? path].some(isPrivate)) continue;
    const decoded = decodeText(readInside(repository.root, path, LIMITS.sourceBytes));
    if ('code' in decoded) continue;
    const lines = redact(stripControls(decoded.text)).trimEnd().split('\n', LINES_SHOWN);
    return { path, first_line: 1, lines: lines.map((line) => clip(line, 200)) };
  }
  return null;
}
