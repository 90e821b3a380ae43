import { sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { CANONICAL_RULES, sealOf, VENDORS } from '#memory/sources/compiled';
import { readInside, resolveInside } from '#platform/files';
import { folderOf, joinInside } from '#platform/repo-path';
import { withNewlines } from '#platform/text';
import { LIMITS } from '#shared/limits';

/** Where nobody compiles, "Cursor" may as well head the rules for a database's cursors. */
function isCompiled(root: string): boolean {
  return Object.values(VENDORS).some(({ path, formerPath = path }) =>
    [path, formerPath].some((each) => {
      const bytes = readInside(root, each, LIMITS.sourceBytes);
      return !('code' in bytes) && sealOf(withNewlines(bytes.toString())) !== 'none';
    }),
  );
}

/**
 * Returns a function that tells whether a fact is in a section of AGENTS.md that is for another host than this agent's,
 * or in a file that only such a section imports.
 */
export function hostSectionTest({ catalog, repository: { root } }: Memory, agent = ''): (fact: Fact) => boolean {
  const [agents] = sourcesWith(catalog, 'path', [resolveInside(root, CANONICAL_RULES) ?? CANONICAL_RULES]);
  const others = agents?.traits.hostSections?.filter(({ host }) => !agent.toLowerCase().includes(host)) ?? [];
  if (!agents || others.length === 0 || !isCompiled(root)) return () => false;
  const isForOthers = (at: number): boolean =>
    others.some(({ line, nextLine }) => line <= at && at < (nextLine ?? Infinity));
  return ({ source, line }) => {
    if (source === agents.path) return isForOthers(line);
    const imports = agents.traits.imports.filter(({ target }) => joinInside(folderOf(agents.path), target) === source);
    return imports.length > 0 && imports.every((each) => isForOthers(each.line));
  };
}
