import { plural } from '#platform/text';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import type { PullRequest, PullRequestRow } from '#shared/pull-request';
import { code, codeBlock } from './inert';
import * as items from './items';
import { layOut, type Part } from './layout';

export type Report = Omit<PullRequest, 'markdown'>;

function isMissed({ reach }: PullRequestRow<'contracts'>): boolean {
  return reach === 'never' || reach === 'late';
}

function titled(title: string, rows: unknown[], [count, remark]: [number, string] = [0, '']): string {
  return `${title} (${rows.length}${count > 0 ? `, ${count} ${remark}` : ''})`;
}

function usedAmong({ facts }: Report): number {
  return facts.filter(({ evidence }) => evidence.length > 0).length;
}

function opening(report: Report): string {
  const { branch, base, commits, files, sessions, facts } = report;
  const place = `${branch === null ? '' : ` on ${code(branch)}`}${base === null ? '' : `, compared with ${code(base)}`}`;
  const told = `${plural(sessions.length, 'agent session')}, ${plural(facts.length, 'fact')} served, ${usedAmong(report)} reported used.`;
  const size = `${plural(commits.length, 'commit')} and ${plural(files.length, 'file')}${place}.`;
  return `## Context for review\n\n${size} ${sessions.length > 0 ? told : 'No agent session is on record here.'}`;
}

function whatChanged({ sessions, commits }: Report): string[] {
  const ids = new Set(sessions.map(({ id }) => id));
  const others = commits.filter((commit) => !commit.sessions.some((id) => ids.has(id)));
  const madeIn = (id: string): Report['commits'] => commits.filter((commit) => commit.sessions.includes(id));
  return [
    ...sessions.map((session) => items.sessionItem(session, madeIn(session.id))),
    ...others.map(items.commitItem),
  ];
}

function promptChain({ prompts, sessions }: Report): string[] {
  return prompts.map(({ session: id, text }, index) => {
    const session = prompts[index - 1]?.session === id ? undefined : sessions.find((each) => each.id === id);
    return `${session ? `To ${items.sessionName(session)}:\n\n` : ''}${codeBlock(text)}`;
  });
}

/** What needs a reviewer's eye is in view, and the record behind it is folded. */
function partsOf(report: Report): Part[] {
  const { contracts, requirements, doubts, decisions, ctx_changes, commands, facts, files, prompts, notes } = report;
  const [missed, others] = [contracts.filter(isMissed), contracts.filter((contract) => !isMissed(contract))];
  const failed = commands.filter(({ result }) => result === 'failed').length;
  const hasSessions = report.sessions.length > 0;
  return [
    { title: 'What changed', items: whatChanged(report), isOpen: true },
    { title: 'Contracts that the agent worked without', items: missed.map(items.contractItem), isOpen: true },
    { title: 'Facts that this diff puts in doubt', items: doubts.map(items.doubtItem), isOpen: true },
    { title: 'Decisions', items: decisions.map(items.decisionItem), isOpen: true },
    { title: 'Changes to memory', items: ctx_changes.map(items.ctxChangeItem), isOpen: true },
    { title: 'Notes', items: notes.map(items.noteItem), isOpen: true },
    {
      title: hasSessions ? titled('Contracts that the agent had', others) : 'Contracts that cover the changed files',
      items: others.map(items.contractItem),
      isOpen: !hasSessions,
    },
    {
      title: titled('Related requirements', requirements, [requirements.filter(isMissed).length, 'not served in time']),
      items: requirements.map(items.contractItem),
    },
    { title: titled('Commands run', commands, [failed, 'failed']), items: commands.map(items.commandItem) },
    { title: titled('Facts served', facts, [usedAmong(report), 'reported used']), items: facts.map(items.servedItem) },
    { title: titled('Files', files), items: files.map(items.fileItem) },
    { title: titled('Prompts', prompts), items: promptChain(report) },
  ];
}

export function renderPullRequest(report: Report): string {
  return layOut(opening(report), partsOf(report), PULL_REQUEST_LIMITS.pullRequestCharacters);
}
