import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { excuseBreak, listOutcomes, rulesReport, worstFirst } from '#features/observe/rules/rules';
import { describeProblem } from '#memory/problems';
import { compareText, sumBy, unique } from '#platform/collections';
import { parseInput } from '#platform/input';
import { clip, oneLine, plural } from '#platform/text';
import { excuseInput, outcomesQuery, rulesQuery, type Rule, type RulesReport, type RuleStatus } from '#shared/rules';
import { RULE_STATUSES } from '#shared/vocabulary';
import { addCommand, addGroup, textOption, type Call } from '../command';
import type { Outcome } from '../output';
import { ruleKey } from '../rule-key';

const TITLES: Record<RuleStatus, string> = {
  broken: 'Broken',
  followed: 'Followed',
  came_up: 'Came up',
  never_came_up: 'Never came up',
  cannot_tell: 'Cannot tell',
};
const LISTED = 5;
const SINCE = 'from an ISO time, or days back such as 30d';
const NO_SESSIONS =
  'No session is on record. `ctxkit sessions import` reads those that your agents have left on this machine.';
const NO_RULES =
  'There are no rules here. Write some in AGENTS.md or CLAUDE.md, or let `ctxkit bootstrap` draft facts from the code.';
const NO_CHECKS =
  '\nNo rule that a session had has a check, so none can be broken. `ctxkit checks draft` shows how to write them.';

function quoted({ source, line, text }: Pick<Rule, 'source' | 'line' | 'text'>): string {
  return `${source}:${line}  ${clip(oneLine(text), 90)}`;
}

function ruleLines(rule: Rule): string[] {
  const { status, followed, broken, came_up, blocked, reminded, repaired, check } = rule;
  const counts: Partial<Record<RuleStatus, string>> = {
    broken: `Broken ${broken} of ${broken + followed}. ${check?.description ?? ''}`,
    followed: `Followed ${followed} of ${followed}. ${check?.description ?? ''}`,
    came_up: `Came up in ${plural(came_up, 'session')}.`,
  };
  const told = [
    blocked > 0 && `Blocked ${plural(blocked, 'attempt')}.`,
    reminded > 0 &&
      `${plural(reminded, 'reminder')}${repaired === null ? '' : `, ${repaired} followed by the repair`}.`,
  ];
  const details = [counts[status]?.trim(), told.filter(Boolean).join(' ')].filter(Boolean);
  return [`  ${quoted(rule)}`, ...details.map((line) => `    ${line}`)];
}

function section(status: RuleStatus, rules: Rule[], isWhole: boolean): string[] {
  if (rules.length === 0) return [];
  const shown = isWhole || status === 'broken' ? rules : rules.slice(0, LISTED);
  const more = rules.length - shown.length;
  return [
    `\n${TITLES[status]}: ${plural(rules.length, 'rule')}, ${plural(
      sumBy(rules, ({ tokens }) => tokens),
      'token',
    )}`,
    ...shown.flatMap(ruleLines),
    ...(more > 0 ? [`  ${more} more: ctxkit rules --status ${status}`] : []),
  ];
}

/** Files nearest the root come first, since a tree of plans can hold hundreds. */
function neverHad(rules: Rule[]): string[] {
  if (rules.length === 0) return [];
  const depth = (path: string): number => path.split('/').length;
  const files = unique(rules.map(({ source }) => source)).sort((a, b) => depth(a) - depth(b) || compareText(a, b));
  const more = files.length > LISTED ? ` and ${plural(files.length - LISTED, 'more file')}` : '';
  return [
    `\nNo session had ${plural(rules.length, 'rule')}, in ${files.slice(0, LISTED).join(', ')}${more}.`,
    ...files
      .filter((path) => /(^|\/)(claude|agents)\.md$/.test(path))
      .map((path) => `${path} is in lower case, so a host loads it only on a disk that ignores case.`),
  ];
}

function nextStep({ broken }: RulesReport['counts'], had: Rule[]): string[] {
  if (broken > 0) return ['\n`ctxkit rules outcomes --outcome broken` shows each break.'];
  return had.length > 0 && had.every(({ check }) => !check) ? [NO_CHECKS] : [];
}

function describe({ sessions, counts, rules }: RulesReport, isWhole: boolean, hasPeriod: boolean): string {
  const total = sumBy(RULE_STATUSES, (status) => counts[status]);
  if (total === 0) return NO_RULES;
  const all = plural(total, 'rule');
  if (sessions === 0 && !isWhole) {
    const checked = rules.filter(({ check }) => check).length;
    return `${all}, ${checked} with a check. ${hasPeriod ? 'No session matches.' : NO_SESSIONS}`;
  }
  const shown = rules.filter(({ was_served }) => isWhole || was_served);
  return [
    `${all} in ${plural(sessions, 'session')}.`,
    ...RULE_STATUSES.flatMap((status) =>
      section(
        status,
        shown.filter((rule) => rule.status === status),
        isWhole,
      ),
    ),
    ...neverHad(rules.filter(({ was_served }) => !isWhole && !was_served)),
    ...nextStep(counts, isWhole ? [] : shown),
  ].join('\n');
}

async function list({ options, args: [source], workspace }: Call): Promise<Outcome> {
  const [opened, query] = [workspace(), parseInput(rulesQuery, { ...options, source: source && resolve(source) })];
  const report = await rulesReport(opened, query);
  const json = { ...report, rules: worstFirst(report.rules) };
  const warnings = (await opened.memory()).checkProblems.map(describeProblem);
  return {
    json,
    text: describe(
      json,
      query.status !== undefined,
      (query.since ?? query.until ?? query.agent ?? query.person) !== undefined,
    ),
    warnings,
  };
}

async function outcomes(call: Call): Promise<Outcome> {
  const workspace = call.workspace();
  const key = await ruleKey(workspace, textOption(call, 'key'));
  const found = await listOutcomes(workspace, parseInput(outcomesQuery, { ...call.options, key }));
  if (found.total === 0) return { json: found, text: 'No outcome matches.' };
  const blocks = found.outcomes.map((each) =>
    [
      `${each.outcome}  ${quoted(each)}`,
      each.reason,
      ...(each.action === null ? [] : [`At: ${clip(each.action, 100)}`]),
      `${each.at}, ${each.from_teammate ? `${each.person}, ` : ''}session ${each.session}, event ${each.event_id}`,
    ]
      .map(oneLine)
      .join('\n  '),
  );
  return {
    json: found,
    text: [...blocks, `${found.outcomes.length} of ${plural(found.total, 'outcome')}.`].join('\n\n'),
  };
}

async function excuse({ options, args: [written, event_id], workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const key = await ruleKey(workspace, written);
  const detail = await excuseBreak(workspace, parseInput(excuseInput, { key, event_id, excused: !options.undo }));
  return { json: detail, text: ruleLines(detail.rule).join('\n') };
}

export function register(program: Command): void {
  const summary = 'Which rules agents broke, followed or never needed';
  const group = addGroup(program, { usage: 'rules', summary, example: 'ctxkit rules CLAUDE.md --since 30d' });
  const listing = { usage: 'list [source]', summary: 'Each rule of a file or folder, worst first', isDefault: true };
  addCommand(group, { ...listing, example: 'ctxkit rules --status never_came_up' }, list)
    .option('--since <when>', SINCE)
    .option('--until <when>', 'only up to then; a date includes that day, in UTC')
    .option('--agent <name>', 'only this agent’s sessions')
    .option('--person <name>', 'only this person’s sessions')
    .addOption(new Option('--status <status>', 'only rules with this status, each one listed').choices(RULE_STATUSES));
  addCommand(
    group,
    {
      usage: 'outcomes',
      summary: 'Each time that a rule was followed or broken',
      example: 'ctxkit rules outcomes --outcome broken',
    },
    outcomes,
  )
    .option('--key <rule>', 'only this rule: its key or FILE:LINE')
    .option('--session <id>', 'only this session')
    .option('--since <when>', SINCE)
    .option('--until <when>', 'only up to then; a date includes that day, in UTC')
    .option('--agent <name>', 'only this agent’s sessions')
    .option('--person <name>', 'only this person’s sessions')
    .option('--outcome <kind>', 'followed, broken, excused or blocked')
    .option('--limit <n>', 'most outcomes (default: 50)');
  addCommand(
    group,
    {
      usage: 'excuse <rule> <event>',
      summary: 'Mark an outcome "not a break"',
      example: 'ctxkit rules excuse CLAUDE.md:20 evt_5d1c09a4b7e2',
    },
    excuse,
  ).option('--undo', 'count it as a break again');
}
