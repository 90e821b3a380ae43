import { join } from 'node:path';
import { CHECKS_FILE } from '#memory/catalog/named-facts';
import { isLeftOut } from '#memory/catalog/paths';
import { factsWith, fieldsOf, rowsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { sourceOfKey } from '#memory/fact-keys';
import { problemsOf } from '#memory/problems';
import { CTX_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { requirePathInRepository } from '#memory/workspace/repository';
import { sumBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { isWithin, joinInside } from '#platform/repo-path';
import type { Diagnostic, ValidateInput, Validation } from '#shared/diagnostics';

/** A global file serves many repositories, so only the workspace's own keys must match here. */
function danglingKeys({ catalog, config, formerKeys }: Memory): Diagnostic[] {
  return (['pins', 'mutes'] as const).flatMap((setting) =>
    (config.files.workspace?.values[setting] ?? [])
      .filter((key) => !formerKeys.has(key))
      .filter((key) => rowsWith(catalog, 'key', [key]).length === 0 && !isLeftOut(catalog, sourceOfKey(key)))
      .map((key): Diagnostic => ({
        severity: 'warning',
        code: 'UNKNOWN_KEY',
        path: WORKSPACE_CONFIG,
        line: 1,
        message: `${setting}: "${key}" matches no fact`,
      })),
  );
}

function missingFiles({ catalog, repository }: Memory, sources: string[]): Diagnostic[] {
  const keyFiles = factsWith(catalog, 'source', sources).filter(({ section }) => section === 'key_files');
  return keyFiles.flatMap(({ id, source, folder, line }): Diagnostic[] => {
    const written = fieldsOf(catalog, id)?.path ?? '';
    const readings = [joinInside(folder, written), joinInside('', written)].filter((path) => path !== null);
    if (readings.some((path) => statOrNull(join(repository.root, path)) || isLeftOut(catalog, path))) return [];
    const problem = readings.length > 0 ? 'does not exist' : 'is outside the repository';
    return [
      { severity: 'error', code: 'MISSING_FILE', path: source, line, message: `the key file "${written}" ${problem}` },
    ];
  });
}

/** Its parsers load only for a project that asks for the check. */
async function speckitProblems(workspace: Workspace, memory: Memory): Promise<Diagnostic[]> {
  if (!memory.config.get('speckit.enabled')) return [];
  const { specProblems } = await import('#features/integrations/speckit/problems');
  return specProblems(workspace, memory);
}

/** Checks the config and every source, or only those at or below one path. */
export async function validate(workspace: Workspace, input: ValidateInput): Promise<Validation> {
  const { repository } = workspace;
  const asked = requirePathInRepository(repository, input.path ?? '');
  const scope = resolveInside(repository.root, asked) ?? asked;
  const memory = await workspace.memory();
  const sources = allSources(memory.catalog).filter(({ path }) => isWithin(path, scope));
  const ctxFiles = sources.filter(({ format }) => format === CTX_FORMAT).map(({ path }) => path);
  const found = [
    ...problemsOf(memory),
    ...danglingKeys(memory),
    ...(await speckitProblems(workspace, memory)),
    ...(input.check_files ? missingFiles(memory, ctxFiles) : []),
  ];
  const problems = found.filter(({ path }) => isWithin(path, scope));

  if (isLeftOut(memory.catalog, scope))
    throw new CtxkitError('invalid', `${input.path} is outside the sparse checkout.`);
  const stats = statOrNull(join(repository.root, scope));
  if (
    sources.length + problems.length === 0 &&
    !stats?.isDirectory() &&
    !(stats && [WORKSPACE_CONFIG, CHECKS_FILE].includes(scope))
  ) {
    throw new CtxkitError(
      'invalid',
      `${input.path} ${stats ? 'is not a source that ctxkit reads' : 'does not exist'}.`,
      {
        hint: '`ctxkit index show` lists the sources.',
      },
    );
  }
  const errors = problems.filter(({ severity }) => severity === 'error');
  const warnings = problems.filter(({ severity }) => severity === 'warning');
  return {
    valid: errors.length === 0,
    sources: sources.length,
    facts: sumBy(sources, ({ facts }) => facts),
    errors,
    warnings,
  };
}
