import type { Command } from 'commander';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { listProposals, showProposal } from '#features/review/changes/proposals/detail';
import { countProposedChecks } from '#memory/ledger/check-proposals';
import { expandId } from '#memory/ledger/short-ids';
import { parseInput } from '#platform/input';
import { clip, oneLine, plural } from '#platform/text';
import { proposalsQuery } from '#shared/proposals';
import { addCommand, addGroup, type Call } from '../command';
import { table, type Outcome } from '../output';
import { shortTime } from '../proposal-output';

async function list({ options, workspace }: Call): Promise<Outcome> {
  const query = parseInput(proposalsQuery, { status: 'pending', ...options });
  const opened = workspace();
  const found = await listProposals(opened, query);
  const rows = found.proposals.map(({ id, status, author, created_at, ctx_path, title }) => [
    id,
    status,
    author,
    shortTime(created_at),
    ctx_path,
    clip(title, 60),
  ]);
  const head = ['PROPOSAL', 'STATUS', 'AUTHOR', 'CREATED', 'FILE', 'TITLE'];
  const expired = query.status === 'pending' ? found.counts.expired : 0;
  const { pending: checks } = countProposedChecks(opened.ledger, await opened.config());
  const lines = [
    rows.length > 0 && table([head, ...rows]),
    rows.length + checks === 0 &&
      (expired > 0 ? 'No proposals are waiting.' : 'No proposals. `ctxkit remember` makes one.'),
    found.total > rows.length && `${found.total - rows.length} more; raise --limit.`,
    expired > 0 && `${plural(expired, 'proposal')} expired. See \`ctxkit proposals --status expired\`.`,
    checks > 0 && `\`ctxkit checks\` shows ${plural(checks, 'proposed check')}.`,
  ];
  return { json: found, text: lines.filter(Boolean).join('\n') };
}

async function show({ args: [written = ''], workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const proposal = await showProposal(workspace, expandId(workspace.ledger, ['proposals'], written));
  const { id, title, status, author, origin, reason, note, diff, checks, conflicts, version, discarded } = proposal;
  const { neighbours } = proposal;
  const isWritable = status !== 'applied' || discarded;
  const isReady = ['proposed', 'approved'].includes(status) && checks.every(({ ok }) => ok);
  const lines = [
    title,
    [id, status, author, origin.branch && `on ${origin.branch}`, origin.session_id, `version ${version}`]
      .filter(Boolean)
      .join(' · '),
    reason !== title && reason,
    note && `Note: ${note}`,
    discarded && `${proposal.ctx_path} no longer holds it. \`ctxkit apply ${id}\` writes it again.`,
    isWritable && origin.worktree_gone && 'Its worktree is gone, so it goes to another checkout.',
    isWritable && origin.branch_note,
    diff && `\n${diff}`,
    ...proposal.operations.flatMap(({ proposed }) =>
      (proposed ?? []).map(
        ({ field, after }) => `Changed in review. ${author} had proposed ${field}: ${after ?? '(none)'}`,
      ),
    ),
    neighbours.length > 0 && 'Nearest rules:',
    ...neighbours.map(({ source, line, proposal_id, content, opposition }) => {
      const place = proposal_id ?? `${source}:${line}`;
      return `  ${place}${opposition ? ' (contradicts it)' : ''}  ${clip(oneLine(content), 160)}`;
    }),
    ...checks.map(({ ok, message }) => `${ok ? 'ok' : 'NO'}  ${message}`),
    ...conflicts.map((conflict) => `See \`ctxkit conflicts show ${conflict}\`.`),
    isReady && `\`ctxkit apply ${id}\` writes it, and --reject turns it down.`,
  ];
  return { json: proposal, text: lines.filter(Boolean).join('\n') };
}

function decide(status: 'approved' | 'proposed'): (call: Call) => Promise<Outcome> {
  return async ({ args: [written = ''], workspace: open }) => {
    const workspace = open();
    const id = expandId(workspace.ledger, ['proposals'], written);
    const proposal = await decideProposal(workspace, id, { status });
    return { json: proposal, text: `${id} is now ${proposal.status}.` };
  };
}

export function register(program: Command): void {
  const example = 'ctxkit proposals --status applied';
  const proposals = addGroup(program, { usage: 'proposals', summary: 'List proposals, or show one', example });
  addCommand(proposals, { usage: 'list', summary: 'List proposals, newest first', example, isDefault: true }, list)
    .option('--status <status>', 'pending (default), proposed, approved, conflicted, applied, rejected, expired or all')
    .option('--session <id>', 'only those of one session')
    .option('--limit <count>', 'most proposals (default: 50)');
  const withId = (name: string, summary: string, run: (call: Call) => Promise<Outcome>): Command =>
    addCommand(
      proposals,
      { usage: `${name} <id>`, summary, example: `ctxkit proposals ${name} prop_5f2c9a41d07be386` },
      run,
    );
  withId('show', 'Show its diff, origin, nearest rules and checks', show);
  withId('approve', 'Approve it without applying, so that an agent may apply it', decide('approved'));
  withId('reopen', 'Return a rejected, expired or discarded proposal to the queue', decide('proposed'));
}
