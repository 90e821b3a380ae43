import { unique } from '#platform/collections';
import { clip, plural } from '#platform/text';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import type { PullRequest, PullRequestRow } from '#shared/pull-request';
import { code, codeBlock, prose } from './inert';
import * as items from './items';
import { layOut, type Page, type Part } from './layout';

export type Report = Omit<PullRequest, 'markdown'>;

const { pullRequestBytes, pullRequestFullBytes, pullRequestFactCharacters, pullRequestShortCharacters } =
  PULL_REQUEST_LIMITS;
const NAME_CHARACTERS = 80;
const SHORT: Omit<Page, 'bytes'> = { items: 8, cutLine: (count) => `And ${count} more.` };
const FULL: Omit<Page, 'bytes'> = {
  items: Infinity,
  cutLine: (count) => `${count} more did not fit. \`ctxkit pr --json\` lists them all.`,
};
const FOOTER = '`ctxkit pr --full` gives every list whole, with the facts served and the files.';

function isMissed({ reach }: PullRequestRow<'contracts'>): boolean {
  return reach === 'never' || reach === 'late';
}

function titled(title: string, rows: unknown[], [count, remark]: [number, string] = [0, '']): string {
  return `${title} (${rows.length}${count > 0 ? `, ${count} ${remark}` : ''})`;
}

function usedAmong({ facts }: Report): number {
  return facts.filter(({ evidence }) => evidence.length > 0).length;
}

function opening(report: Report): string[] {
  const { commits, files, sessions, facts, gaps } = report;
  const [branch, base] = [report.branch, report.base].map((name) => name && code(clip(name, NAME_CHARACTERS)));
  const place = `${branch ? ` on ${branch}` : ''}${base ? `, compared with ${base}` : ''}`;
  const told = `${plural(sessions.length, 'agent session')}, ${plural(facts.length, 'fact')} served, ${usedAmong(report)} reported used.`;
  const size = `${plural(commits.length, 'commit')} and ${plural(files.length, 'file')}${place}.`;
  const causes = prose(unique(gaps.map(({ cause }) => cause)).join(' '), pullRequestShortCharacters);
  return [
    '## Context for review',
    `${size} ${sessions.length > 0 ? told : 'No agent session on record here changed it.'}`,
    ...(gaps.length > 0
      ? [`**The record has ${plural(gaps.length, 'gap')}**, so this may be incomplete. ${causes}`]
      : []),
  ];
}

function workBySession({ sessions, commits }: Report): string[] {
  const ids = new Set(sessions.map(({ id }) => id));
  const others = commits.filter((commit) => !commit.sessions.some((id) => ids.has(id)));
  const madeIn = (id: string): Report['commits'] => commits.filter((commit) => commit.sessions.includes(id));
  return [
    ...sessions.map((session) => items.sessionItem(session, madeIn(session.id))),
    ...others.map(items.commitItem),
  ];
}

function promptChain({ prompts, sessions }: Report): Part {
  const blocks = prompts.map(({ session: id, text }, index) => {
    const session = prompts[index - 1]?.session === id ? undefined : sessions.find((each) => each.id === id);
    return `${session ? `To ${items.sessionName(session)}:\n\n` : ''}${codeBlock(clip(text, PULL_REQUEST_LIMITS.pullRequestPromptCharacters))}`;
  });
  return { title: titled('Prompts', prompts), items: blocks };
}

/** What needs a reviewer's eye. */
function findings(report: Report, isFull: boolean): Part[] {
  const { sessions, commits, contracts, requirements, doubts, decisions, ctx_changes, commands, notes } = report;
  const most = isFull ? pullRequestFactCharacters : pullRequestShortCharacters;
  const each = <Row>(rows: Row[], item: (row: Row, most: number) => string): string[] =>
    rows.map((row) => item(row, most));
  const isBySession = isFull || commits.length === 0 || sessions.some(({ request }) => request !== null);
  const missed = [...contracts, ...(isFull ? [] : requirements)].filter(isMissed);
  const noChecks = sessions.some(({ from_teammate }) => !from_teammate)
    ? ["- No run of the project's checks is on record."]
    : [];
  return [
    { title: 'Rules broken', items: each(report.broken_rules, items.brokenRuleItem) },
    { title: 'What changed', items: isBySession ? workBySession(report) : commits.map(items.commitItem) },
    { title: 'Checks', items: commands.length > 0 ? commands.map(items.checkItem) : noChecks },
    { title: 'Contracts that the agent worked without', items: each(missed, items.contractItem) },
    { title: 'Facts that this diff puts in doubt', items: each(doubts, items.doubtItem) },
    { title: 'Decisions', items: each(decisions, items.decisionItem) },
    { title: 'Changes to memory', items: each(ctx_changes, items.ctxChangeItem) },
    { title: 'Notes', items: each(notes, items.noteItem) },
    {
      title: 'Contracts that cover the changed files',
      items: sessions.length > 0 ? [] : each(contracts, items.contractItem),
    },
  ].map((part) => ({ ...part, isOpen: true }));
}

/** The record behind the findings. */
function longLists(report: Report): Part[] {
  const { sessions, contracts, requirements, facts, files } = report;
  const had = sessions.length > 0 ? contracts.filter((contract) => !isMissed(contract)) : [];
  const contractItem = (row: PullRequestRow<'contracts'>): string => items.contractItem(row, pullRequestFactCharacters);
  return [
    { title: titled('Contracts that the agent had', had), items: had.map(contractItem) },
    {
      title: titled('Related requirements', requirements, [requirements.filter(isMissed).length, 'not served in time']),
      items: requirements.map(contractItem),
    },
    { title: titled('Facts served', facts, [usedAmong(report), 'reported used']), items: facts.map(items.servedItem) },
    { title: titled('Files', files), items: files.map(items.fileItem) },
  ];
}

export function renderPullRequest(report: Report, isFull: boolean): string {
  const head = opening(report);
  const roomAfter = (blocks: string[], bytes: number): number =>
    bytes - Buffer.byteLength(`${blocks.join('\n\n')}\n\n`);
  const whole = (before: string[], parts: Part[]): string => {
    const blocks = layOut([...parts, promptChain(report)], { ...FULL, bytes: roomAfter(before, pullRequestFullBytes) });
    return `${[...before, ...blocks].join('\n\n')}\n`;
  };
  if (isFull) return whole(head, [...findings(report, true), ...longLists(report)]);
  const blocks = layOut(findings(report, false), { ...SHORT, bytes: roomAfter([...head, FOOTER], pullRequestBytes) });
  return whole([...head, ...blocks, FOOTER], []);
}
