import { resolve } from 'node:path';
import type { Command } from 'commander';
import { refuseNeverRead } from '#features/rule-files/never-read';
import { analyze } from '#features/rule-files/optimize/analyze';
import { writeCandidate } from '#features/rule-files/optimize/candidate';
import { startClock, type CheckTime } from '#features/rule-files/optimize/clock';
import { readRuleFiles } from '#features/rule-files/optimize/in-repository';
import { openRoot, readSelection, type Selection } from '#features/rule-files/optimize/sources';
import { findRepository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { relativeInside } from '#platform/repo-path';
import { plural } from '#platform/text';
import type { AnalyzedSource, Manifest, NearCopy } from '#shared/optimize';
import { addCommand, textOption, type Call } from '../command';
import { percent, table, type Outcome } from '../output';

const MOST_PLACES = 10;

function verdict({ reason, retained_path }: AnalyzedSource): string {
  if (reason === 'retained') return 'kept';
  return `${reason === 'exact_duplicate' ? 'same as' : 'compiled from'} ${retained_path}`;
}

function lines(first: number, count: number): string {
  if (count === 0) return 'nothing';
  return count === 1 ? `line ${first}` : `lines ${first}-${first + count - 1}`;
}

function describeCopy({ path, original_path, similarity, drifted, differences, differences_total }: NearCopy): string {
  const places = differences
    .slice(0, MOST_PLACES)
    .map((at) => `  ${lines(at.line, at.line_count)}, against ${lines(at.original_line, at.original_line_count)}`);
  if (differences_total > MOST_PLACES) places.push(`  and ${differences_total - MOST_PLACES} more`);
  const likeness = drifted ? `${percent(similarity)} alike` : 'only front matter or white space differs';
  return [`${path} is a near-copy of ${original_path} (${likeness}). Both are kept.`, ...places].join('\n');
}

function describe({ sources, documents, near_copies, ...sizes }: Manifest, folder: string | null): string {
  const change = `${Math.abs(sizes.saved_bytes).toLocaleString('en-US')} ${sizes.saved_bytes < 0 ? 'more' : 'fewer'}`;
  const before = `${plural(sources.length, 'file')}, ${plural(sizes.input_bytes, 'byte')}`;
  const after = `${plural(documents.length, 'document')}, ${plural(sizes.pack_bytes, 'byte')}`;
  const ending = folder ? `Wrote context.md and manifest.json to ${folder}. Review them before use.` : '';
  return [
    table([['FILE', 'BYTES', 'RESULT'], ...sources.map((source) => [source.path, source.bytes, verdict(source)])]),
    ...near_copies.map(describeCopy),
    ...documents.flatMap(({ redacted, source_paths: [path] }) =>
      redacted ? `${path} holds what looks like a secret, and is packed redacted.` : [],
    ),
    `${before}. Packed: ${after} (${change}).\n${ending}`,
  ].join('\n\n');
}

async function select(call: Call, checkTime: CheckTime): Promise<Selection & { warnings?: string[] }> {
  const root = openRoot(textOption(call, 'root') ?? '.');
  if (call.options.all !== true) {
    const top = findRepository(root).root;
    refuseNeverRead(
      top,
      call.args.flatMap((path) => relativeInside(top, resolve(root, path)) ?? []),
    );
    return readSelection(root, call.args, checkTime);
  }
  if (call.args.length > 0) throw new CtxkitError('invalid', 'Name files or give --all, not both.');
  const found = readRuleFiles(await call.workspace(findRepository(root)).memory(), checkTime);
  if (found.sources.length > 0) return found;
  throw new CtxkitError('not_found', [`${found.root} has no rule file to compare.`, ...found.warnings].join(' '));
}

async function optimize(call: Call): Promise<Outcome> {
  const checkTime = startClock();
  const selection = await select(call, checkTime);
  const analysis = analyze(selection.sources, checkTime);
  const output = textOption(call, 'outputDir');
  let folder: string | null = null;
  if (output !== undefined) {
    // With a listener, a signal waits for the writing to end, and so cannot leave half a candidate.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.kill(process.pid, signal));
    folder = writeCandidate(output, selection, analysis, checkTime);
  }
  const { manifest } = analysis;
  return { json: { ...manifest, output_dir: folder }, text: describe(manifest, folder), warnings: selection.warnings };
}

export function register(program: Command): void {
  const description = {
    usage: 'optimize [files...]',
    summary: 'Find rule files that repeat each other, and pack the rest for review',
    example: 'ctxkit optimize --output-dir ../review AGENTS.md CLAUDE.md .codex/rules.md',
  };
  addCommand(program, description, optimize)
    .option('--root <dir>', 'the folder that the files are relative to (default: the current one)')
    .option('--output-dir <dir>', 'write context.md and manifest.json into this new folder')
    .option('--all', 'take the repository’s rule files, instead of naming files');
}
