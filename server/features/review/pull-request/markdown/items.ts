import { SECTION_SHAPES } from '#memory/writer/fields';
import { plural } from '#platform/text';
import type { FactSummary } from '#shared/packs';
import type { PullRequestRow } from '#shared/pull-request';
import type { EvidenceKind } from '#shared/vocabulary';
import { code, prose } from './inert';

// One list item for each row of the report.

const FILES_NAMED = 3;
const COMMITS_NAMED = 10;
const EVIDENCE: Record<EvidenceKind, string> = {
  cited: 'cited',
  edited: 'its file was edited',
  ran: 'its command was run',
  wrote: 'code that it names was written',
  followed: 'its check held',
  touched: 'its work item was touched',
};
const REACH = {
  never: 'Never served',
  late: 'Served too late for the edit',
  reworded: 'Served in another wording',
  served: 'Served',
  unknown: null,
};
const OPERATIONS = { add: 'Added', update: 'Changed', remove: 'Removed' };
const RESULTS = { passed: 'Passed', failed: '**Failed**', unknown: 'Result unknown' };

function item(first: string, details: (string | null | false)[] = []): string {
  return [`- ${first}`, ...details.filter(Boolean).map((detail) => `  - ${detail}`)].join('\n');
}

function someFiles(paths: string[]): string {
  const named = paths.slice(0, FILES_NAMED).map(code).join(', ');
  return paths.length > FILES_NAMED ? `${named} and ${paths.length - FILES_NAMED} more` : named;
}

/** A decision's first line is its title. */
function factLine({ section, content, source, line }: FactSummary, most?: number): string {
  return `${prose(section === 'decisions' ? content.replace(/\n[^]*/, '') : content, most)} (${code(`${source}:${line}`)})`;
}

/** GitHub links a commit's id. */
function commitLine({ id, subject }: PullRequestRow<'commits'>): string {
  return `${prose(id.slice(0, 8))} ${prose(subject)}`;
}

export function commitItem(commit: PullRequestRow<'commits'>): string {
  return item(commitLine(commit));
}

export function sessionName({ id, agent }: PullRequestRow<'sessions'>): string {
  return `${agent === null ? '' : `${prose(agent)}, `}session ${code(/^[\da-f-]{36}$/.test(id) ? id.slice(0, 8) : id)}`;
}

export function sessionItem(session: PullRequestRow<'sessions'>, commits: PullRequestRow<'commits'>[]): string {
  const { request, files } = session;
  return item(request ? `“${prose(request)}” (${sessionName(session)})` : `Work by ${sessionName(session)}`, [
    ...commits.slice(0, COMMITS_NAMED).map(commitLine),
    commits.length > COMMITS_NAMED && plural(commits.length - COMMITS_NAMED, 'more commit'),
    files.length > 0 && `Edited ${someFiles(files)}`,
  ]);
}

export function contractItem({ fact, files, reach }: PullRequestRow<'contracts'>, most: number): string {
  return item(factLine(fact, most), [[REACH[reach], `Covers ${someFiles(files)}`].filter(Boolean).join('. ')]);
}

export function brokenRuleItem(
  { fact, check, broken, followed }: PullRequestRow<'broken_rules'>,
  most: number,
): string {
  return item(factLine(fact, most), [
    `**Broken ${broken} of ${plural(broken + followed, 'time')}.** ${prose(check ?? '', most)}`.trim(),
  ]);
}

export function doubtItem({ fact, details, broken }: PullRequestRow<'doubts'>, most: number): string {
  return item(factLine(fact, most), [`${broken ? '**Out of date:** ' : ''}${prose(details, most)}`]);
}

export function decisionItem(decision: PullRequestRow<'decisions'>, most: number): string {
  const { title, status, ctx_path, rationale, alternatives, proposal } = decision;
  const standing = proposal && (proposal.is_applied ? 'not in these commits' : 'waiting for review');
  const remarks = [code(ctx_path), status && status !== 'accepted' && prose(status), standing].filter(Boolean);
  return item(`${prose(title, most)} (${remarks.join(', ')})`, [
    rationale && `Why: ${prose(rationale, most)}`,
    alternatives.length > 0 && `Not chosen: ${prose(alternatives.join('; '), most)}`,
  ]);
}

export function ctxChangeItem(change: PullRequestRow<'ctx_changes'>, most: number): string {
  const { ctx_path, op, section, fields, before, after } = change;
  const what = `${OPERATIONS[op]} ${SECTION_SHAPES[section].noun} in ${code(ctx_path)}`;
  return item(`${what}: ${prose(after ?? before ?? '', most)}`, [
    op === 'update' && (before === after ? `New ${fields.map(code).join(', ')}` : `Was: ${prose(before ?? '', most)}`),
  ]);
}

export function checkItem(check: PullRequestRow<'commands'>): string {
  const { command, folder, runs, failures, result, exit_code } = check;
  const failedEarlier = failures - Number(result === 'failed');
  const remarks = [
    result === 'failed' && exit_code !== null && `exit ${exit_code}`,
    check.on_uncommitted && 'it ran on changes that are not committed',
    result === 'unknown' && !check.on_uncommitted && check.line_failed && 'part of a line that failed',
    check.status_hidden && !check.line_failed && 'its line hid the exit code',
    check.has_arguments && 'with arguments, so perhaps only in part',
    runs > 1 && `${runs} runs${failedEarlier > 0 ? `, ${failures} failed` : ''}`,
    check.edited_since && 'files were edited afterwards',
    check.gap_since && 'the record has a gap after it',
  ].filter(Boolean);
  const place = folder === '' ? '' : ` in ${code(folder)}`;
  return item(`${RESULTS[result]}: ${code(command)}${place}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`);
}

export function servedItem({ fact, evidence }: PullRequestRow<'facts'>): string {
  const kinds = evidence.map((kind) => EVIDENCE[kind]).join(', ');
  return item(factLine(fact), [kinds && `Used: ${kinds}`]);
}

export function fileItem({ path, old_path, status }: PullRequestRow<'files'>): string {
  return item(`${code(path)}, ${status}${old_path === null ? '' : ` from ${code(old_path)}`}`);
}

export function noteItem(note: string, most: number): string {
  return item(prose(note, most));
}
