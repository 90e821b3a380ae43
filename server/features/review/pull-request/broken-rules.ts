import { identitiesIn } from '#features/observe/rules/identities';
import { RuleRecord } from '#features/observe/rules/record';
import type { Memory } from '#memory/catalog/refresh';
import { summarize } from '#memory/fact';
import { outcomeCountsIn, type Stretch } from '#memory/ledger/reports/outcomes';
import type { PullRequestRow } from '#shared/pull-request';
import type { Work } from './session-work';

/** The rules as `memory` words them. Their outcomes are those of the checks now in force, committed or not. */
function recordFor(memory: Memory, current: RuleRecord): RuleRecord {
  if (memory === current.memory) return current;
  const [factOf, checks] = [identitiesIn(current.ledger, memory), new Map(memory.checks)];
  for (const [key, now] of current.span.rules) {
    const [fact, check] = [factOf(key), current.memory.checks.get(now)];
    if (fact && check) checks.set(fact.key, check);
    else if (fact) checks.delete(fact.key);
  }
  return new RuleRecord(current.ledger, { ...memory, checks });
}

/** The most breaks first. A reason may quote a command line, so a rule's check is given in its place. */
export function rulesBrokenIn(current: RuleRecord, memory: Memory, works: Work[]): PullRequestRow<'broken_rules'>[] {
  const record = recordFor(memory, current);
  const stretches = works.map(({ session, since, until }): Stretch => [session.id, since, until]);
  const counts = outcomeCountsIn(record.ledger, record.span, stretches).filter(({ broken }) => broken > 0);
  return counts
    .sort((a, b) => b.broken - a.broken)
    .map(({ key, broken, followed }) => {
      const fact = record.require(key);
      return { fact: summarize(fact), check: record.checkInWords(fact), broken, followed };
    });
}
