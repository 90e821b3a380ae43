import { plural } from '#platform/text';
import type { BootstrapFile, BootstrapResult } from '#shared/bootstrap';
import { table, type Outcome } from './output';

const VERBS = { planned: 'Would write', created: 'Wrote', proposed: 'Proposed', unchanged: 'Nothing new for' };

function nextStep({ files, skipped, dry_run }: BootstrapResult): string {
  const has = (wanted: BootstrapFile['status']): boolean => files.some(({ status }) => status === wanted);
  if (has('proposed')) return 'Review them with `ctxkit proposals`, or in `ctxkit dashboard`.';
  if (has('created'))
    return 'Read them, correct them and commit them. `ctxkit remember` adds what the code cannot show.';
  if (dry_run && files.length > 0) return 'Nothing was written.';
  if (files.length + skipped.length > 0) return 'There is nothing to add.';
  return 'Found nothing that an agent cannot see at a glance, so nothing was written. `ctxkit remember` adds a fact.';
}

export function bootstrapOutcome(result: BootstrapResult): Outcome {
  const { files, skipped, notes } = result;
  const rows = files.map(({ status, path, facts, proposal_id }) => [
    VERBS[status],
    path,
    plural(facts, 'fact'),
    proposal_id ?? '',
  ]);
  const parts = [
    ...(result.dry_run ? files.map(({ path, content }) => `# ${path}\n${content}`) : []),
    table(rows),
    skipped.length > 0 ? `Left ${plural(skipped.length, 'existing .ctx file')} alone.` : '',
    nextStep(result),
  ];
  return { json: result, text: parts.filter(Boolean).join('\n'), warnings: notes };
}
