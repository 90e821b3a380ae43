import { relative, resolve } from 'node:path';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { VENDORS } from '#memory/sources/compiled';
import { CTX_FORMAT, PLANNING_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { compareText, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { matchesAny } from '#platform/path-pattern';
import { childOf, depthOf } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import { plural } from '#platform/text';
import { diffWords } from '#platform/text-diff';
import { inTurns } from '#platform/turns';
import { OPTIMIZE_LIMITS } from '#shared/limits/optimize';
import type { AnalyzeInput, DifferencesQuery, Manifest, RuleFilesReport, WordedDifferences } from '#shared/optimize';
import { analyzeInSteps } from './analyze';
import { startClock, type CheckTime } from './clock';
import { changedLines, textOf } from './near-copies';
import { openRoot, readSelection, readSource, type Selection, type Source } from './sources';

const { differences: mostDifferences, ruleFiles: mostFiles, totalBytes } = OPTIMIZE_LIMITS;

function isOffLimits({ survey }: Memory, path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path) || matchesAny(survey.neverRead, path);
}

/** Shallowest first. Twins by symbolic link are one file already. */
function ruleFilePaths(memory: Memory): string[] {
  const { root } = memory.repository;
  const indexed = allSources(memory.catalog)
    .filter(({ format }) => format !== CTX_FORMAT && format !== PLANNING_FORMAT)
    .map(({ path }) => path);
  const compiled = Object.values(VENDORS)
    .map(({ path }) => path)
    .filter((path) => resolveInside(root, path) === path && statOrNull(resolve(root, path)));
  return unique([...indexed, ...compiled])
    .filter((path) => !isOffLimits(memory, path))
    .sort((a, b) => depthOf(a) - depthOf(b) || compareText(a, b));
}

/** Nobody named these files, so one that cannot be used is a warning and the rest are still read. */
export function readRuleFiles(memory: Memory, checkTime: CheckTime): Selection & { warnings: string[] } {
  const { root } = memory.repository;
  const paths = ruleFilePaths(memory);
  const sources: Source[] = [];
  const warnings: string[] = [];
  let room = totalBytes;
  for (const [index, path] of paths.entries()) {
    checkTime();
    try {
      const source = readSource(root, path);
      room -= source.bytes.length;
      if (room < 0 || sources.length === mostFiles) {
        const limit = `${mostFiles} files or ${totalBytes / 2 ** 20} MiB`;
        warnings.push(`${plural(paths.length - index, 'rule file')} past the limit of ${limit} went uncompared.`);
        break;
      }
      sources.push(source);
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
      warnings.push(error.message);
    }
  }
  return { root, sources, warnings };
}

export async function analyzeRuleFiles(workspace: Workspace): Promise<RuleFilesReport> {
  const memory = await workspace.memory();
  const checkTime = startClock();
  const { sources, warnings } = readRuleFiles(memory, checkTime);
  const { manifest } = await inTurns(analyzeInSteps(sources, checkTime));
  return { ...manifest, warnings };
}

/** For agents and the API, which stay inside the repository and its ignore policy. */
export async function analyzeNamed(workspace: Workspace, { root = '.', sources }: AnalyzeInput): Promise<Manifest> {
  const memory = await workspace.memory();
  const named = resolve(workspace.repository.root, root);
  const folder = resolveInside(workspace.repository.root, relative(workspace.repository.root, named));
  if (folder === null)
    throw new CtxkitError('invalid', `${root} is outside the repository.`, { code: 'OUTSIDE_REPOSITORY' });
  const hidden = sources.find((path) => isOffLimits(memory, childOf(folder, path)));
  if (hidden !== undefined)
    throw new CtxkitError('forbidden', `${hidden} is git’s own, or an ignore policy covers it.`, { code: 'IGNORED' });
  const checkTime = startClock();
  const selection = readSelection(openRoot(named), sources, checkTime);
  return (await inTurns(analyzeInSteps(selection.sources, checkTime))).manifest;
}

/** The one place that shows text, so it takes only rule files, and redacts them. */
export async function wordDifferences(workspace: Workspace, query: DifferencesQuery): Promise<WordedDifferences> {
  const known = ruleFilePaths(await workspace.memory());
  const read = (path: string): string => {
    if (!known.includes(path)) throw new CtxkitError('not_found', `${path} is not a rule file of this repository.`);
    return redact(textOf(readSource(workspace.repository.root, path)));
  };
  const changes = changedLines(read(query.original_path), read(query.path));
  const differences = changes
    .slice(0, mostDifferences)
    .map(({ place, originalText, text }) => ({ ...place, segments: diffWords(originalText, text) }));
  return { differences, differences_total: changes.length };
}
