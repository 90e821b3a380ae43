import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { reportDrift } from '#features/review/drift/drift';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { oneLine, plural } from '#platform/text';
import type { DriftFinding, DriftReport } from '#shared/drift';
import { addCommand, daemonOption, textOption, type Call } from '../command';
import type { Outcome } from '../output';
import { withProgress } from '../progress';

function summaryOf({ total, broken, checked, dismissed }: DriftReport): string {
  const found = total === 0 ? 'no drift' : `${plural(broken, 'broken reference')}, ${total - broken} to verify again`;
  return `${plural(checked.facts, 'fact')} in ${plural(checked.sources, 'source')}: ${found}${dismissed > 0 ? `, ${dismissed} dismissed` : ''}.`;
}

async function setAside(workspace: Workspace, action: 'dismiss' | 'restore', id: string): Promise<Outcome> {
  const { resolveDrift } = await import('#features/review/drift/resolve');
  const result = await resolveDrift(workspace, { action, ids: [id], unlock: false });
  const [refused] = result.skipped;
  if (refused)
    throw new CtxkitError('conflict', `${id}: ${refused.message}`, { hint: '`ctxkit drift --json` gives the ids.' });
  return { json: result, text: `${action === 'dismiss' ? 'Dismissed' : 'Restored'} ${id}.` };
}

function hintFor({ results }: DriftReport): string[] {
  const isMended = ({ actions: [first] }: DriftFinding): boolean =>
    first === 'follow' || first === 'narrow' || first === 'retire';
  const source = results.find(({ stale_entries }) => stale_entries.some(isMended))?.ctx_path;
  return source === undefined ? [] : [oneLine(`\`ctxkit propose ${source}\` proposes edits that mend it.`)];
}

async function run(call: Call): Promise<Outcome> {
  const {
    args: [path],
    options,
    workspace,
  } = call;
  const [dismiss, restore] = [textOption(call, 'dismiss'), textOption(call, 'restore')];
  if (dismiss !== undefined) return setAside(workspace(), 'dismiss', dismiss);
  if (restore !== undefined) return setAside(workspace(), 'restore', restore);
  const query = { ctx_path: path && resolve(path), limit: Infinity, offset: 0 };
  const report = await withProgress((progress) => reportDrift(workspace(), query, progress));
  const lines = report.results
    .flatMap(({ stale_entries }) => stale_entries)
    .map(({ ctx_path, line, reason, details, withheld }) =>
      oneLine(`${ctx_path}:${line}: ${reason}: ${details}${withheld ? ' Withheld from packs.' : ''}`),
    );
  return {
    json: report,
    text: [...lines, summaryOf(report), ...hintFor(report)].join('\n'),
    warnings: report.notes,
    failed: (options.strict === true ? report.total : report.broken) > 0,
  };
}

export function register(program: Command): void {
  const description = {
    usage: 'drift [path]',
    summary: 'Find facts that the code has left behind; exit 1 on a broken reference',
    example: 'ctxkit drift src/auth/.ctx --strict',
  };
  addCommand(program, description, run)
    .option('--strict', 'exit 1 on any finding')
    .option('--dismiss <id>', 'put a false finding away, for everyone')
    .addOption(new Option('--restore <id>', 'bring a dismissed finding back').conflicts('dismiss'))
    .addOption(daemonOption());
}
