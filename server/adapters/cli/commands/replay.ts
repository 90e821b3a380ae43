import type { Command } from 'commander';
import { ABSENCES, checkExpectations } from '#features/review/replay/check';
import { replay } from '#features/review/replay/replay';
import { EXPECTATIONS_FILE } from '#memory/catalog/named-facts';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { clip, oneLine, plural } from '#platform/text';
import {
  checkInput,
  replayInput,
  type CheckReport,
  type ExpectationResult,
  type LostFact,
  type MovedFact,
  type ReplayReport,
} from '#shared/replay';
import { addCommand, type Call } from '../command';
import type { Outcome } from '../output';

const SHOWN = 10;

function resultLines({ name, line, failures }: ExpectationResult): string[] {
  return [`${EXPECTATIONS_FILE}:${line}: ${name}`, ...failures.map((failure) => `  ${oneLine(failure)}`)];
}

function checkOutcome(report: CheckReport): Outcome {
  const { results, passed, failed, proposal, warnings } = report;
  const summary = `${plural(results.length, 'expectation')}${proposal ? `, with ${proposal} applied` : ''}: ${passed} passed, ${failed} failed.`;
  const lines = results.filter((result) => !result.passed).flatMap(resultLines);
  return { json: report, text: [...lines, summary].join('\n'), warnings, failed: failed > 0 };
}

function section<Moved extends MovedFact>(
  title: string,
  facts: Moved[],
  total: number,
  note?: (fact: Moved) => string,
): string[] {
  if (total === 0) return [];
  const lines = facts
    .slice(0, SHOWN)
    .flatMap((fact) => [
      `  ${fact.source}:${fact.line}  ${plural(fact.packs, 'pack')}${note?.(fact) ?? ''}`,
      `    ${clip(oneLine(fact.content), 110)}`,
    ]);
  return ['', `${title} (${total})`, ...lines, ...(total > SHOWN ? [`  and ${total - SHOWN} more`] : [])];
}

function describeLoss({ used_in, reason }: LostFact): string {
  return `${used_in > 0 ? `, used in ${used_in}` : ''}: ${ABSENCES[reason]}`;
}

function replayText(report: ReplayReport): string {
  const { proposal, requests, packs, tokens, facts, lost, broken_expectations: broken } = report;
  const against = proposal ? `with ${proposal} applied` : 'against memory and config as they are now';
  const change = tokens.after - tokens.before;
  const [before, after, signed] = [tokens.before, tokens.after, change].map((count) => count.toLocaleString('en-US'));
  const summary = [
    `Replayed ${plural(requests, 'request')} ${against}.`,
    `Packs changed: ${packs.changed}. Tokens of facts: ${before} to ${after} (${change > 0 ? '+' : ''}${signed}).`,
    ...(facts.used_pushed_out === 0 ? ['No fact that was used gets pushed out.'] : []),
  ];
  return [
    ...(requests === 0
      ? ['There is no pack to replay yet. Rule files that a host loaded itself are not replayed.']
      : summary),
    ...section(
      'Used, and pushed out',
      lost.filter(({ used_in }) => used_in > 0),
      facts.used_pushed_out,
      describeLoss,
    ),
    ...section(
      'Lost',
      lost.filter(({ used_in }) => used_in === 0),
      facts.lost - facts.used_pushed_out,
      describeLoss,
    ),
    ...section('Gained', report.gained, facts.gained),
    ...section('Reworded', report.reworded, facts.reworded),
    ...(broken.length > 0
      ? ['', `Expectations that would fail (${broken.length})`, ...broken.flatMap(resultLines)]
      : []),
  ].join('\n');
}

async function run({ options, workspace }: Call): Promise<Outcome> {
  if (options.check === true) {
    if (options.limit !== undefined)
      throw new CtxkitError('invalid', '--check runs every expectation, so it takes no --limit.');
    return checkOutcome(await checkExpectations(workspace(), parseInput(checkInput, options)));
  }
  const report = await replay(workspace(), parseInput(replayInput, options));
  return { json: report, text: replayText(report), warnings: report.warnings };
}

export function register(program: Command): void {
  const description = {
    usage: 'replay',
    summary: 'Run recorded requests again, and show what their packs gain and lose',
    example: 'ctxkit replay --check',
  };
  addCommand(program, description, run)
    .option('--proposal <id>', 'try this proposal, without applying it')
    .option('--check', `run ${EXPECTATIONS_FILE} instead; exit 1 if one fails`)
    .option('--limit <count>', 'latest requests to replay (default: 200, or 40 past 25,000 facts)');
}
