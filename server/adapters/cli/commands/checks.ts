import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { hostSession } from '#features/observe/sessions/current';
import { setCheck, setOnBreak } from '#features/review/changes/set-check';
import { listProposedChecks } from '#features/review/proposed-checks/list';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { listUnchecked } from '#features/review/proposed-checks/unchecked';
import { expandId } from '#memory/ledger/short-ids';
import { isRecord } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { clip, oneLine, plural } from '#platform/text';
import {
  checkProposalsQuery,
  proposeChecksInput,
  uncheckedQuery,
  type CheckDecision,
  type CheckProposal,
} from '#shared/check-proposals';
import { onBreak } from '#shared/checks';
import { onBreakInput, setCheckInput } from '#shared/rules';
import { decidedCheck } from '../check-decision';
import { addCommand, addGroup, sessionOf, type Call } from '../command';
import { readJsonInput } from '../json-input';
import type { Outcome } from '../output';
import { ruleKey } from '../rule-key';

const NEXT = '`ctxkit checks apply ID` puts one in force, and `ctxkit checks reject ID` turns it down.';

function pastLines({
  followed,
  broken,
  broken_sessions,
  breaks,
  needs_transcripts,
}: NonNullable<CheckProposal['past']>): string[] {
  if (followed + broken === 0)
    return [`It would have applied to nothing in ${needs_transcripts ? 'imported' : 'past'} sessions.`];
  return [
    `It would have flagged ${broken} of ${plural(followed + broken, 'action')}${broken > 0 ? `, in ${plural(broken_sessions, 'session')}:` : '.'}`,
    ...breaks.map(
      ({ action, reason }) => `  ${clip(oneLine(action ?? 'At the end of a turn'), 80)}: ${oneLine(reason)}`,
    ),
  ];
}

function described(proposal: CheckProposal): string {
  const { id, status, author, rule, proposed_for, description, replaces, on_break, reason, past } = proposal;
  const lines = [
    `${rule ? `${rule.source}:${rule.line}` : 'A rule that is gone:'}  ${clip(oneLine(rule?.text ?? proposed_for), 160)}`,
    rule && rule.text !== proposed_for && `Proposed when it said: ${clip(oneLine(proposed_for), 160)}`,
    `Check: ${oneLine(description)}`,
    replaces && `In place of: ${oneLine(replaces)}${on_break === 'block' ? ' It will block, as that one does.' : ''}`,
    reason && `Why: ${oneLine(reason)}`,
    ...(past ? pastLines(past) : []),
  ];
  return [`${id} · ${status} · ${author}`, ...lines.filter(Boolean)].join('\n  ');
}

async function list({ options, workspace }: Call): Promise<Outcome> {
  const query = parseInput(checkProposalsQuery, options);
  const found = await listProposedChecks(workspace(), query);
  const more = found.total - found.proposals.length;
  const expired = query.status === 'pending' ? found.counts.expired : 0;
  const blocks = [
    ...found.proposals.map(described),
    more > 0 && `${more} more; raise --limit.`,
    found.total === 0 && `No proposed check is ${query.status}. \`/ctxkit checks\` has your agent draft some.`,
    found.total > 0 && query.status === 'pending' && NEXT,
    expired > 0 && `${plural(expired, 'proposed check')} expired. See \`ctxkit checks --status expired\`.`,
  ];
  return { json: found, text: blocks.filter(Boolean).join('\n\n') };
}

async function draft({ options, args: [source], workspace }: Call): Promise<Outcome> {
  const found = await listUnchecked(
    workspace(),
    parseInput(uncheckedQuery, { ...options, source: source && resolve(source) }),
  );
  const rules = found.rules.map(
    ({ key, context, text }) => `${key}\n  ${[context, oneLine(text)].filter(Boolean).join(' › ')}`,
  );
  const count = `${found.rules.length} of ${plural(found.total, 'rule')} with no check. \`ctxkit checks propose -\` reads the list.`;
  return { json: found, text: [found.guide, ...rules, count].join('\n\n') };
}

async function propose(call: Call): Promise<Outcome> {
  const workspace = call.workspace();
  const given = await readJsonInput(
    call.args[0] ?? '',
    'Give a list such as [{"key": "…", "check": {"never_run": "npm install"}}].',
  );
  const checks = isRecord(given) ? (given.checks ?? [given]) : given;
  const input = { checks, author: call.options.agent, session: sessionOf(call) ?? hostSession(workspace) };
  const found = await proposeChecks(workspace, parseInput(proposeChecksInput, input));
  return {
    json: found,
    text: [...found.proposals.map(described), 'A person reviews them in Proposals, or with `ctxkit checks`.'].join(
      '\n\n',
    ),
  };
}

function decide(decision: CheckDecision): (call: Call) => Promise<Outcome> {
  return ({ args: [written = ''], workspace: open }) => {
    const workspace = open();
    return decidedCheck(workspace, expandId(workspace.ledger, ['check_proposals'], written), decision);
  };
}

async function set({ options, args: [written], workspace: open }: Call): Promise<Outcome> {
  const { onBreak: on_break, off, reset } = options;
  if (!on_break && !off && !reset) throw new CtxkitError('invalid', 'Give --on-break, --off or --reset.');
  const workspace = open();
  const key = await ruleKey(workspace, written);
  const detail = on_break
    ? await setOnBreak(workspace, parseInput(onBreakInput, { key, on_break }))
    : await setCheck(workspace, parseInput(setCheckInput, { key, check: off ? 'off' : null }));
  const { source, line, check } = detail.rule;
  const state = check ? `${check.description} On a break: ${check.on_break ?? 'remind'}.` : 'No check.';
  return { json: detail, text: `${source}:${line}  ${state}` };
}

export function register(program: Command): void {
  const example = 'ctxkit checks --status applied';
  const group = addGroup(program, {
    usage: 'checks',
    summary: 'Propose and review checks, and set what a break does',
    example,
  });
  addCommand(
    group,
    { usage: 'list', summary: 'Proposed checks, with what they would have flagged', example, isDefault: true },
    list,
  )
    .option('--status <status>', 'pending (default), applied, rejected, replaced or expired')
    .option('--breaks <count>', 'most flagged actions shown for each (default: 5)')
    .option('--limit <count>', 'most checks (default: 20)');
  addCommand(
    group,
    {
      usage: 'draft [source]',
      summary: 'The rules with no check, and how to write one',
      example: 'ctxkit checks draft CLAUDE.md',
    },
    draft,
  )
    .option('--limit <count>', 'most rules (default: 40)')
    .option('--offset <count>', 'rules to pass over');
  addCommand(
    group,
    {
      usage: 'propose <file>',
      summary: 'Propose the checks in a JSON file, or - for standard input',
      example: 'ctxkit checks propose checks.json',
    },
    propose,
  )
    .option('--session <id>', 'the session that they come from')
    .option('--agent <name>', 'their author, when the session names none');
  const decisions: [CheckDecision, string][] = [
    ['apply', 'Put a proposed check in force'],
    ['reject', 'Turn a proposed check down'],
    ['undo', 'Take back a decision, and make the check pending again'],
  ];
  for (const [name, summary] of decisions)
    addCommand(
      group,
      { usage: `${name} <id>`, summary, example: `ctxkit checks ${name} chk_5f2c9a41d07be386` },
      decide(name),
    );
  addCommand(
    group,
    {
      usage: 'set <rule>',
      summary: 'Set what a break does, or turn a check off',
      example: 'ctxkit checks set CLAUDE.md:20 --on-break block',
    },
    set,
  )
    .addOption(
      new Option('--on-break <action>', 'what a break does').choices(onBreak.options).conflicts(['off', 'reset']),
    )
    .addOption(new Option('--off', 'judge nothing by this rule').conflicts('reset'))
    .option('--reset', 'go back to what its text says');
}
