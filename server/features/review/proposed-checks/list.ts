import { describeCheck } from '#features/observe/checks/describe-check';
import { judgeAgain, needsTranscript, type Candidate } from '#features/observe/rules/judge-again';
import { ruleRecord, type RuleRecord } from '#features/observe/rules/record';
import { outcomesIn } from '#features/observe/rules/rules';
import { countProposedChecks, proposedChecks, type ProposedCheck } from '#memory/ledger/check-proposals';
import {
  countBreakingSessions,
  outcomeCounts,
  type Counted,
  type OutcomeFilter,
} from '#memory/ledger/reports/outcomes';
import { ownCheck } from '#memory/sources/checks/written-check';
import type { Workspace } from '#memory/workspace';
import type { CheckProposal, CheckProposalList, CheckProposalsQuery } from '#shared/check-proposals';

const BREAKS_SHOWN = 5;

function candidateOf({ factOf }: RuleRecord, { key, status, definition }: ProposedCheck): Candidate | null {
  const fact = status === 'pending' ? factOf(key) : null;
  return fact && { key: fact.key, check: ownCheck(definition, fact), isProposed: true };
}

function pastOf(record: RuleRecord, candidate: Candidate, limit: number): CheckProposal['past'] {
  const own = record.spanOf(record.require(candidate.key));
  const span = { ...own, rules: own.rules.map(([key, current]): Counted => [key, current, candidate.check.id]) };
  const { followed = 0, broken = 0 } = outcomeCounts(record.ledger, span)[0] ?? {};
  const broken_sessions = countBreakingSessions(record.ledger, span);
  const filter: OutcomeFilter = { session: null, outcome: 'broken', limit, offset: 0 };
  const { outcomes } = outcomesIn(record, span, filter, describeCheck(candidate.check.definition));
  return { followed, broken, broken_sessions, breaks: outcomes, needs_transcripts: needsTranscript(candidate) };
}

function shown(record: RuleRecord, proposed: ProposedCheck, breaks: number): CheckProposal {
  const { id, status, author, session_id, reason, created_at, changed_at, definition } = proposed;
  const [fact, candidate] = [record.factOf(proposed.key), candidateOf(record, proposed)];
  const check = fact && record.ruleOf(fact).check;
  return {
    id,
    status,
    author,
    session_id,
    reason,
    created_at,
    changed_at,
    proposed_for: proposed.content,
    rule: fact && { key: fact.key, source: fact.source, line: fact.line, context: fact.context, text: fact.content },
    definition,
    description: describeCheck(definition),
    replaces: (candidate && check?.description) ?? null,
    on_break: check?.on_break ?? 'remind',
    past: candidate && pastOf(record, candidate, breaks),
  };
}

/** Each with what it would have flagged. Past sessions are judged once for all of them, and then only as they grow. */
export async function showProposedChecks(
  workspace: Workspace,
  proposed: ProposedCheck[],
  breaks = BREAKS_SHOWN,
): Promise<CheckProposal[]> {
  if (proposed.length === 0) return [];
  const before = await ruleRecord(workspace);
  const candidates = proposed.flatMap((each) => candidateOf(before, each) ?? []);
  await judgeAgain(workspace, before.memory, before.factOf, candidates);
  // A record lists the rules that had outcomes when it was made.
  const record = await ruleRecord(workspace);
  return proposed.map((each) => shown(record, each, breaks));
}

export async function listProposedChecks(
  workspace: Workspace,
  { status, id, breaks, limit, offset }: CheckProposalsQuery,
): Promise<CheckProposalList> {
  const config = await workspace.config();
  const all = proposedChecks(workspace.ledger, config, status).filter((each) => each.id === (id ?? each.id));
  const proposals = await showProposedChecks(workspace, all.slice(offset, offset + limit), breaks);
  return { total: all.length, counts: countProposedChecks(workspace.ledger, config), proposals };
}
