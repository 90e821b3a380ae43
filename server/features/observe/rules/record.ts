import type { Memory } from '#memory/catalog/refresh';
import { checkOf, leavesTrace, type Fact } from '#memory/fact';
import { sourceOfKey } from '#memory/fact-keys';
import { FROM_TEXT } from '#memory/ledger/outcomes';
import {
  keysWithRecord,
  outcomeCounts,
  reminderCounts,
  sessionsUsing,
  sourcesServed,
  type Counted,
  type ReminderCounts,
  type RuleCounts,
  type Span,
} from '#memory/ledger/reports/outcomes';
import { spanOf } from '#memory/ledger/reports/span';
import { everyonesSuccessors } from '#memory/ledger/successors';
import { preferOwnSessions } from '#memory/ledger/team/files';
import { hasTeam } from '#memory/ledger/team/members';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import type { Database } from '#platform/sqlite';
import { clip } from '#platform/text';
import { now } from '#platform/time';
import type { PeriodQuery } from '#shared/period';
import type { Rule, RuleStatus } from '#shared/rules';
import { catchUp } from '../agents/backlog';
import { describeCheck } from '../checks/describe-check';
import { followRewordings, followTeamRewordings, identitiesIn, type Identity } from './identities';
import { judgeAgain } from './judge-again';
import { requirePerson } from './people';

interface Counts {
  outcomes: Map<string, RuleCounts>;
  reminders: Map<string, ReminderCounts>;
  uses: Map<string, number>;
  served: Set<string>;
  /** The rules that came from a file that was served, and may now be in one that no session has had. */
  servedElsewhere: Set<string>;
}

/** A page asks for the same counts in several requests. A period such as "7 days" moves, so they are kept only briefly. */
const latestCounts = new WeakMap<Database, { question: string; at: number; counts: Counts }>();
const COUNTS_KEPT_MS = 2000;

function statusOf(
  { followed, broken, came_up }: Pick<Rule, 'followed' | 'broken' | 'came_up'>,
  isTraceable: boolean,
): RuleStatus {
  if (broken > 0) return 'broken';
  if (followed > 0) return 'followed';
  if (came_up > 0) return 'came_up';
  return isTraceable ? 'never_came_up' : 'cannot_tell';
}

/** What the ledger knows of the facts as they are now, over one period. */
export class RuleRecord {
  readonly ledger: Database;
  readonly memory: Memory;
  readonly factOf: Identity;
  readonly span: Span;
  private readonly period: PeriodQuery;
  private counted?: Counts;

  constructor(ledger: Database, memory: Memory, period: PeriodQuery = {}) {
    this.ledger = ledger;
    this.memory = memory;
    this.period = period;
    this.factOf = identitiesIn(ledger, memory);
    const rules = keysWithRecord(ledger).flatMap((key): Counted[] => {
      const fact = this.factOf(key);
      const written = fact && memory.checks.get(fact.key);
      return fact ? [[key, fact.key, written?.isOff ? null : (written?.own?.id ?? FROM_TEXT)]] : [];
    });
    this.span = spanOf(period, rules);
  }

  get counts(): Counts {
    if (this.counted) return this.counted;
    const { ledger, span, period } = this;
    const question = JSON.stringify([ledger.writeCounts(), { ...span, since: period.since }]);
    const [known, at] = [latestCounts.get(ledger), Date.parse(now())];
    const isFresh = known?.question === question && Math.abs(at - known.at) < COUNTS_KEPT_MS;
    this.counted = isFresh ? known.counts : this.count();
    if (!isFresh) latestCounts.set(ledger, { question, at, counts: this.counted });
    return this.counted;
  }

  private count(): Counts {
    const served = sourcesServed(this.ledger, this.span);
    const former = [...this.memory.formerKeys, ...everyonesSuccessors(this.ledger)].map(([key]) => key);
    return {
      outcomes: new Map(outcomeCounts(this.ledger, this.span).map((counts) => [counts.key, counts])),
      reminders: new Map(reminderCounts(this.ledger, this.span).map((counts) => [counts.key, counts])),
      uses: sessionsUsing(this.ledger, this.span),
      served,
      servedElsewhere: new Set(former.flatMap((key) => (served.has(sourceOfKey(key)) && this.factOf(key)?.key) || [])),
    };
  }

  require(key: string): Fact {
    const fact = this.factOf(key);
    if (fact) return fact;
    throw new CtxkitError('not_found', `There is no fact ${clip(key, 200)}.`, {
      hint: '`ctxkit rules --json` gives each key.',
    });
  }

  spanOf({ key }: Fact): Span {
    return { ...this.span, rules: this.span.rules.filter(([, current]) => current === key) };
  }

  /** Null for a fact that has no check, or whose check is off. */
  checkInWords(fact: Fact): string | null {
    const check = checkOf(fact, this.memory.checks.get(fact.key));
    return check ? describeCheck(check.definition) : null;
  }

  ruleOf(fact: Fact): Rule {
    const { key, source, line, endLine: end_line, section, context, content: text, tokens } = fact;
    const written = this.memory.checks.get(key);
    const definition = checkOf(fact, written)?.definition;
    const origin = written?.own ? 'written' : written ? 'confirmed' : 'text';
    const { followed = 0, broken = 0, last_broken_at = null } = this.counts.outcomes.get(key) ?? {};
    const counts = { followed, broken, last_broken_at, came_up: this.counts.uses.get(key) ?? 0 };
    const { blocked = 0, reminded = 0, repaired = null } = this.counts.reminders.get(key) ?? {};
    const { served, servedElsewhere } = this.counts;
    const was_served = served.has(source) || servedElsewhere.has(key) || followed + broken + counts.came_up > 0;
    const status = statusOf(
      counts,
      was_served && (definition !== undefined || leavesTrace({ ...fact, check: undefined })),
    );
    const on_break = written?.onBreak ?? null;
    const check: Rule['check'] = definition
      ? { origin, description: describeCheck(definition), definition, on_break }
      : null;
    return {
      key,
      source,
      line,
      end_line,
      section,
      context,
      text,
      tokens,
      status,
      check,
      is_check_off: !!written?.isOff,
      is_check_set: JSON.stringify(written) !== JSON.stringify(fact.written),
      was_served,
      ...counts,
      blocked,
      reminded,
      repaired,
    };
  }

  /** The most breaks first. */
  brokenRules(): Rule[] {
    const facts = [...this.counts.outcomes.values()].flatMap(
      ({ key, broken }) => (broken > 0 && this.factOf(key)) || [],
    );
    return facts.map((fact) => this.ruleOf(fact)).sort((a, b) => b.broken - a.broken);
  }
}

/** Outcomes follow from the events and the files, so they are brought up to date here, as the catalog is. */
export async function ruleRecord(workspace: Workspace, period: PeriodQuery = {}): Promise<RuleRecord> {
  await catchUp(workspace);
  const [memory, { ledger }] = [await workspace.memory(), workspace];
  requirePerson(ledger, period.person);
  followRewordings(ledger, memory);
  if (hasTeam(ledger)) {
    preferOwnSessions(ledger);
    await followTeamRewordings(ledger, memory);
  }
  if (memory.checks.size > 0) await judgeAgain(workspace, memory, identitiesIn(ledger, memory));
  return new RuleRecord(ledger, memory, period);
}
