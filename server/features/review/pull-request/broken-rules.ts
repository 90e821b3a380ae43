import { RuleRecord } from '#features/observe/rules/record';
import type { Memory } from '#memory/catalog/refresh';
import { summarize } from '#memory/fact';
import { outcomeCountsIn, type Stretch } from '#memory/ledger/reports/outcomes';
import type { Database } from '#platform/sqlite';
import type { PullRequestRow } from '#shared/pull-request';
import type { Work } from './session-work';

/** The most breaks first. A reason may quote a command line, so a rule's check is given in its place. */
export function rulesBrokenIn(ledger: Database, memory: Memory, works: Work[]): PullRequestRow<'broken_rules'>[] {
  const record = new RuleRecord(ledger, memory);
  const stretches = works.map(({ session, since, until }): Stretch => [session.id, since, until]);
  const counts = outcomeCountsIn(ledger, record.span, stretches).filter(({ broken }) => broken > 0);
  return counts
    .sort((a, b) => b.broken - a.broken)
    .map(({ key, broken, followed }) => {
      const fact = record.require(key);
      return { fact: summarize(fact), check: record.checkInWords(fact), broken, followed };
    });
}
