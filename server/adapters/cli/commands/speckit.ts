import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportSpecs } from '#features/integrations/speckit/export';
import { validateSpecs } from '#features/integrations/speckit/status';
import { importSpecs, syncSpecs } from '#features/integrations/speckit/sync';
import { describeProblem } from '#memory/problems';
import { groupBy, sumBy } from '#platform/collections';
import { parseInput } from '#platform/input';
import { plural } from '#platform/text';
import {
  passageKind,
  speckitExportInput,
  speckitImportInput,
  speckitSyncInput,
  speckitValidateInput,
  type DocumentSummary,
  type SpeckitSync,
} from '#shared/speckit';
import { addCommand, addGroup, textOption, type Call } from '../command';
import type { Outcome } from '../output';

const IDS_LISTED = 4;

function inputOf({ args: [path], options }: Call): Record<string, unknown> {
  return { ...options, path: path && resolve(path), dry_run: options.dryRun };
}

function totals(documents: DocumentSummary[]): string {
  const counts = passageKind.options.map((kind) =>
    plural(
      sumBy(documents, (each) => each.counts[kind]),
      kind,
    ),
  );
  return `${plural(documents.length, 'document')} (${counts.join(', ')})`;
}

function describeDocument({ path, ctx_path, changes }: SpeckitSync['documents'][number]): string[] {
  const groups = [...groupBy(changes, ({ action, kind, note }) => `${action} ${kind} ${note}`).values()];
  const lines = groups.flatMap(([first, ...others]) => {
    if (!first) return [];
    const ids = [first, ...others].map(({ id }) => id);
    const subject = ids.length > IDS_LISTED ? plural(ids.length, first.kind) : ids.join(', ');
    return [`  ${first.action.padEnd(8)} ${subject}${first.note ? `: ${first.note}` : ''}`];
  });
  return lines.length > 0 ? [`${path} and ${ctx_path}`, ...lines] : [];
}

function syncOutcome(result: SpeckitSync): Outcome {
  const { ok, dry_run, documents, problems } = result;
  const changes = documents.flatMap((document) => document.changes);
  const left = changes.filter(({ note }) => note !== null).length;
  const done = changes.length > left ? plural(changes.length - left, 'passage') : 'nothing';
  const lines = [
    ...(dry_run ? documents.flatMap(({ diffs }) => diffs.map(({ diff }) => diff)) : []),
    ...documents.flatMap(describeDocument),
    `Read ${totals(documents)}. ${dry_run ? 'Would change' : 'Changed'} ${done}${left > 0 ? `; ${left} not synced` : ''}.`,
  ];
  return { json: result, text: lines.join('\n'), warnings: problems.map(describeProblem), failed: !ok };
}

async function validate(call: Call): Promise<Outcome> {
  const result = await validateSpecs(call.workspace(), parseInput(speckitValidateInput, inputOf(call)));
  const { valid, documents, errors, warnings } = result;
  const isBehind = errors.some(({ code }) => code.startsWith('SPECKIT_'));
  const advice = isBehind ? ' `ctxkit speckit sync --mode bidirectional --dry-run` shows what differs.' : '';
  const lines = [
    ...errors.map((error) => `error: ${describeProblem(error)}`),
    `Checked ${totals(documents)}: ${valid ? 'in sync' : plural(errors.length, 'error')}.${advice}`,
  ];
  return { json: result, text: lines.join('\n'), warnings: warnings.map(describeProblem), failed: !valid };
}

async function exportCtx(call: Call): Promise<Outcome> {
  const output = textOption(call, 'output');
  const given = { ...inputOf(call), ctx_path: resolve(call.args[0] ?? '.'), output: output && resolve(output) };
  const result = await exportSpecs(call.workspace(), parseInput(speckitExportInput, given));
  const texts = result.files.map(({ path, content, written }) =>
    output ? `${written ? 'Wrote' : 'Would write'} ${path}` : content,
  );
  return { json: result, text: texts.join('\n') };
}

function withWriteOptions(command: Command): Command {
  return command
    .option('--dry-run', 'show the diff, and write nothing')
    .option('--unlock', 'allow changes to locked entries, such as principles');
}

export function register(program: Command): void {
  const example = 'ctxkit speckit import --dry-run';
  const speckit = addGroup(program, {
    usage: 'speckit',
    summary: 'Keep memory in step with a spec-kit project',
    example,
  });
  withWriteOptions(
    addCommand(
      speckit,
      { usage: 'import [path]', summary: 'Import the constitution and every spec, or one of them', example },
      async (call) => syncOutcome(await importSpecs(call.workspace(), parseInput(speckitImportInput, inputOf(call)))),
    ),
  );
  addCommand(
    speckit,
    {
      usage: 'export [ctx]',
      summary: 'Print or write a .ctx as spec-kit documents',
      example: 'ctxkit speckit export src/billing --output specs/007-billing',
    },
    exportCtx,
  )
    .option('--format <format>', 'speckit (default), yaml or json')
    .option('--output <folder>', 'write the files there, instead of printing them')
    .option('--force', 'replace files that exist')
    .option('--dry-run', 'name the files, and write nothing');
  addCommand(
    speckit,
    { usage: 'validate [path]', summary: 'Check that specs and .ctx files agree', example: 'ctxkit speckit validate' },
    validate,
  );
  withWriteOptions(
    addCommand(
      speckit,
      {
        usage: 'sync [path]',
        summary: 'Carry changes between specs and .ctx files',
        example: 'ctxkit speckit sync --mode bidirectional --dry-run',
      },
      async (call) => syncOutcome(await syncSpecs(call.workspace(), parseInput(speckitSyncInput, inputOf(call)))),
    ).option('--mode <mode>', 'pull, push or bidirectional (default: speckit.sync_mode)'),
  );
}
