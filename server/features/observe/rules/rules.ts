import { factsWith, linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { checkOf, type Fact } from '#memory/fact';
import { setExcused } from '#memory/ledger/outcomes';
import {
  countBreakingSessions,
  outcomesOverTime,
  pageOfOutcomes,
  sessionCounts,
  type OutcomeFilter,
  type Span,
} from '#memory/ledger/reports/outcomes';
import { successions } from '#memory/ledger/successors';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { compareText, groupBy, sumBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside } from '#platform/files';
import { depthOf, isWithin } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { oneLine } from '#platform/text';
import { DAY_MS, mondaysIn } from '#platform/time';
import type { PeriodQuery } from '#shared/period';
import type {
  ByStatus,
  ExcuseInput,
  OutcomeList,
  OutcomesQuery,
  Rule,
  RuleDetail,
  RuleQuery,
  RuleSources,
  RulesQuery,
  RulesReport,
  RuleStatus,
  Weeks,
} from '#shared/rules';
import { RULE_STATUSES } from '#shared/vocabulary';
import { ruleRecord, type RuleRecord } from './record';

const WEEK_MS = 7 * DAY_MS;
const MOST_WEEKS = 104;

export function byStatus(amountOf: (status: RuleStatus) => number): ByStatus {
  return {
    broken: amountOf('broken'),
    followed: amountOf('followed'),
    came_up: amountOf('came_up'),
    never_came_up: amountOf('never_came_up'),
    cannot_tell: amountOf('cannot_tell'),
  };
}

export function weeksOf(ledger: Database, span: Span, timeZone?: string): Weeks {
  const mondayOf = mondaysIn(timeZone);
  const known = groupBy(outcomesOverTime(ledger, span), ({ ms }) => Date.parse(mondayOf(ms)));
  const [first, last] = [Math.min(...known.keys()), Math.max(...known.keys())];
  const count = known.size === 0 ? 0 : Math.min(MOST_WEEKS, (last - first) / WEEK_MS + 1);
  return Array.from({ length: count }, (_, index) => {
    const time = last - (count - 1 - index) * WEEK_MS;
    const parts = known.get(time) ?? [];
    return {
      start: new Date(time).toISOString().slice(0, 'YYYY-MM-DD'.length),
      followed: sumBy(parts, ({ followed }) => followed),
      broken: sumBy(parts, ({ broken }) => broken),
    };
  });
}

export function sourcesAt({ catalog, repository }: Memory, written = ''): string[] {
  const asked = requirePathInRepository(repository, written);
  const place = resolveInside(repository.root, asked) ?? asked;
  const paths = allSources(catalog).flatMap(({ path }) => (isWithin(path, place) ? path : []));
  if (paths.length > 0 || place === '') return paths;
  throw new CtxkitError('not_found', `${asked} is not a source that ctxkit reads, and holds none.`, {
    hint: '`ctxkit index show` lists the sources.',
  });
}

/** Each fact of one source, of a folder or of the whole repository, with what agents made of it. */
export async function rulesReport(workspace: Workspace, query: RulesQuery): Promise<RulesReport> {
  const record = await ruleRecord(workspace, query);
  const facts = factsWith(record.memory.catalog, 'source', sourcesAt(record.memory, query.source));
  const rules = facts.filter(({ section }) => section !== 'history').map((fact) => record.ruleOf(fact));
  const groups = groupBy(rules, ({ status }) => status);
  return {
    sessions: sessionCounts(record.ledger, record.span).sessions,
    counts: byStatus((status) => groups.get(status)?.length ?? 0),
    rules: query.status ? (groups.get(query.status) ?? []) : rules,
  };
}

export function checkedFacts({ catalog, checks, survey }: Memory): Fact[] {
  const facts = [
    ...linkedFacts(catalog, 'check', ['text'], survey.facts),
    ...factsWith(catalog, 'key', [...checks.keys()]),
  ];
  const checked = facts.filter((fact) => checkOf(fact, checks.get(fact.key)));
  return [...new Map(checked.map((fact) => [fact.key, fact])).values()];
}

export async function ruleSources(workspace: Workspace, period: PeriodQuery): Promise<RuleSources> {
  const record = await ruleRecord(workspace, period);
  const broken = groupBy(record.brokenRules(), ({ source }) => source);
  const checked = groupBy(checkedFacts(record.memory), ({ source }) => source);
  const used = groupBy(record.counts.uses, ([key]) => record.factOf(key)?.source);
  const ranked = allSources(record.memory.catalog).map(({ path, facts, tokens }) => ({
    source: {
      path,
      rules: facts,
      tokens,
      broken_rules: broken.get(path)?.length ?? 0,
      checked_rules: checked.get(path)?.length ?? 0,
    },
    uses: sumBy(used.get(path) ?? [], ([, sessions]) => sessions),
    depth: depthOf(path),
  }));
  ranked.sort(
    (a, b) =>
      b.source.broken_rules - a.source.broken_rules ||
      b.uses - a.uses ||
      a.depth - b.depth ||
      compareText(a.source.path, b.source.path),
  );
  return { sources: ranked.map(({ source }) => source) };
}

export async function ruleDetail(workspace: Workspace, query: RuleQuery): Promise<RuleDetail> {
  const record = await ruleRecord(workspace, query);
  const fact = record.require(query.key);
  const former = successions(record.ledger).filter(
    ({ key, content }) => record.factOf(key)?.key === fact.key && oneLine(content) !== oneLine(fact.content),
  );
  return {
    rule: record.ruleOf(fact),
    weeks: weeksOf(record.ledger, record.spanOf(fact), query.time_zone),
    broken_sessions: countBreakingSessions(record.ledger, record.spanOf(fact)),
    rewordings: former.map(({ at, content }) => ({ at, before: content })),
  };
}

export async function listOutcomes(workspace: Workspace, query: OutcomesQuery): Promise<OutcomeList> {
  const record = await ruleRecord(workspace, query);
  const { key, session = null, outcome = null, limit, offset } = query;
  const span = key === undefined ? record.span : record.spanOf(record.require(key));
  return outcomesIn(record, span, { session, outcome, limit, offset });
}

/** A check's words say what an agent does, which by themselves would read as what this one did. */
function asExpected(check: string | null): string {
  return check === null ? 'It was judged by a check that this checkout does not have.' : `Expected: ${check}`;
}

/** A teammate's outcome is described by its check: the one in force, unless `check` gives the words of another. */
export function outcomesIn(record: RuleRecord, span: Span, filter: OutcomeFilter, check?: string): OutcomeList {
  const [rows, total] = pageOfOutcomes(record.ledger, span, filter);
  const outcomes = rows.map(({ step, ...row }) => {
    const fact = record.require(row.key);
    const { line, endLine } = fact.check?.steps?.find((each) => each?.entryId === step) ?? fact;
    const reason = row.reason ?? asExpected(check ?? record.checkInWords(fact));
    return { ...row, reason, source: fact.source, line, end_line: endLine, text: fact.content };
  });
  return { total, outcomes };
}

/** Marks a break "not a break", or takes the mark away. */
export async function excuseBreak(workspace: Workspace, { key, event_id, excused }: ExcuseInput): Promise<RuleDetail> {
  const record = await ruleRecord(workspace);
  const keys = record.spanOf(record.require(key)).rules.map(([wording]) => wording);
  if (!record.ledger.write(() => setExcused(record.ledger, keys, event_id, excused)))
    throw new CtxkitError('not_found', `That rule was not broken at the event ${event_id} of this clone.`, {
      hint: 'A teammate’s break can be marked only on their machine.',
    });
  return ruleDetail(workspace, { key });
}

/** By status, and within one by breaks, by use and by cost. */
export function worstFirst(rules: Rule[]): Rule[] {
  const rank = ({ status }: Rule): number => RULE_STATUSES.indexOf(status);
  return rules.toSorted(
    (a, b) =>
      rank(a) - rank(b) ||
      b.broken - a.broken ||
      b.followed - a.followed ||
      b.came_up - a.came_up ||
      b.tokens - a.tokens,
  );
}
