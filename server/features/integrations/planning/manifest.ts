import * as z from 'zod/mini';
import { CtxkitError, messageOf } from '#platform/errors';
import { readInside, resolveInside } from '#platform/files';
import { compileGlob, globFault } from '#platform/globs';
import { parseInput } from '#platform/input';
import { withoutComments } from '#platform/json-text';
import type { PathPattern } from '#platform/path-pattern';
import { joinInside } from '#platform/repo-path';
import { sanitize } from '#platform/secrets';
import { decodeText } from '#platform/text';
import { name, textList } from '#shared/fields';
import { LIMITS } from '#shared/limits';
import { PLANNING_LIMITS } from '#shared/limits/planning';
import { PLANNING } from './tree';

export const MANIFEST = `${PLANNING}/context-manifest.json`;

const paths = textList.check(z.maxLength(PLANNING_LIMITS.manifestPaths));
const rule = z.object({ if_phase_contains: name, load: paths });
const manifestFile = z.looseObject({
  always_load: z._default(paths, []),
  planning_context: z._default(paths, []),
  subsystem_mapping: z._default(z.record(name, paths), {}),
  exclude: z._default(paths, []),
  custom_rules: z._default(z.array(rule).check(z.maxLength(PLANNING_LIMITS.manifestPaths)), []),
});

/** A path or pattern of the manifest. */
export interface Entry {
  written: string;
  patterns: PathPattern[];
}

export interface Manifest {
  always: Entry[];
  planning: Entry[];
  subsystems: Map<string, Entry[]>;
  exclude: Entry[];
  rules: { phrase: string; load: Entry[] }[];
  warnings: string[];
}

function refuse(problem: string, code = 'INVALID_MANIFEST'): never {
  throw new CtxkitError('invalid', `${MANIFEST}: ${sanitize(problem, 400)}`, {
    code,
    hint: `Mend or remove the file. Its paths start from ${PLANNING}/ and must stay inside the repository.`,
  });
}

function entryOf(root: string, written: string): Entry {
  const fault = globFault(written, 'scope');
  if (fault?.severity === 'error') refuse(`${fault.message}.`);
  const path = joinInside(written.startsWith(`${PLANNING}/`) ? '' : PLANNING, written);
  if (path === null || resolveInside(root, path) === null)
    refuse(`"${written}" leaves the repository.`, 'OUTSIDE_REPOSITORY');
  return { written, patterns: compileGlob('', `/${path}`) };
}

function parseFile(root: string): z.infer<typeof manifestFile> {
  const decoded = decodeText(readInside(root, MANIFEST, LIMITS.sourceBytes));
  if ('code' in decoded && decoded.code !== 'NOT_FOUND') refuse(`it ${decoded.message}.`);
  try {
    return parseInput(manifestFile, JSON.parse(('text' in decoded && withoutComments(decoded.text).trim()) || '{}'));
  } catch (error) {
    return refuse(error instanceof SyntaxError ? `it is not valid JSON (${error.message}).` : messageOf(error));
  }
}

/** A broken manifest is refused rather than passed over: its `exclude` may be keeping something out. */
export function readManifest(root: string): Manifest {
  const { always_load, planning_context, subsystem_mapping, exclude, custom_rules, ...others } = parseFile(root);
  const entries = (written: string[]): Entry[] => written.map((each) => entryOf(root, each));
  return {
    always: entries(always_load),
    planning: entries(planning_context),
    subsystems: new Map(Object.entries(subsystem_mapping).map(([key, list]) => [key.toLowerCase(), entries(list)])),
    exclude: entries(exclude),
    rules: custom_rules.map(({ if_phase_contains, load }) => ({ phrase: if_phase_contains, load: entries(load) })),
    warnings: Object.keys(others)
      .filter((key) => !/^(\$|_|x-)/.test(key))
      .map((key) => `${MANIFEST}: "${sanitize(key, 60)}" is not a key that ctxkit reads`),
  };
}

/** What the manifest may load, which need be neither Markdown nor inside the tree. */
export function patternsToLoad({ always, planning, subsystems, rules }: Manifest): PathPattern[] {
  const entries = [always, planning, ...subsystems.values(), ...rules.map(({ load }) => load)].flat();
  return entries.flatMap(({ patterns }) => patterns);
}
