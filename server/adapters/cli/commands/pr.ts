import type { Command } from 'commander';
import { describePullRequest } from '#features/review/pull-request/pull-request';
import { expandId } from '#memory/ledger/short-ids';
import { parseInput } from '#platform/input';
import { pullRequestFormat, pullRequestInput } from '#shared/pull-request';
import { addCommand, collect, daemonOption, type Call } from '../command';
import type { Outcome } from '../output';

async function run({ options, workspace: open }: Call): Promise<Outcome> {
  parseInput(pullRequestFormat, options);
  const input = parseInput(pullRequestInput, {
    sessions: options.session,
    base: options.base,
    person: options.person,
    include_requests: options.includeRequests,
    include_decisions: options.includeDecisions,
    include_prompts: options.includePrompts,
    full: options.full,
  });
  const workspace = open();
  const sessions = input.sessions.map((written) => expandId(workspace.ledger, ['sessions', 'team_sessions'], written));
  const report = await describePullRequest(workspace, { ...input, sessions });
  return { json: report, text: report.markdown };
}

export function register(program: Command): void {
  const description = {
    usage: 'pr',
    summary: 'Describe this branch for its reviewer: which rules agents broke, and which checks ran',
    example: 'ctxkit pr | gh pr create --title "Retry failed charges" --body-file -',
  };
  addCommand(program, description, run)
    .option('--base <ref>', 'what the branch will be merged into (default: the main branch)')
    .option('--session <id>', 'only this session; may be repeated (default: those of the branch)', collect)
    .option('--person <name>', 'only this person’s sessions')
    .option('--format <format>', 'markdown (default) or json')
    .option('--full', 'give every list whole, with the facts served and the files')
    .option('--include-prompts', 'add every prompt, redacted')
    .option('--include-decisions', 'add decisions and their rationale (default)')
    .option('--no-include-decisions', 'leave them out')
    .option('--include-requests', 'quote the opening words of each session')
    .option('--no-include-requests', 'leave them out (default)')
    .addOption(daemonOption());
}
