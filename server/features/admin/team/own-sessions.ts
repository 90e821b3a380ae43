import type { RuleRecord } from '#features/observe/rules/record';
import { sourceOfKey } from '#memory/fact-keys';
import { FROM_TEXT } from '#memory/ledger/outcomes';
import { loadsOfSessions } from '#memory/ledger/reports/loads';
import {
  ownRecords,
  TOLD_CHECK,
  type OwnOutcome,
  type OwnSession,
  type OwnUse,
  type Wording,
} from '#memory/ledger/team/own';
import { groupBy, unique } from '#platform/collections';
import type { SessionsFile, SharedFact, SharedSession } from '#shared/team-snapshot';
import { cleanKey, cleanName } from './names';

export interface Scope {
  record: RuleRecord;
  /** By fact id. */
  wordings: Map<string, Wording>;
  /** The sources that may be named, and those that may not. */
  shared: Set<string>;
  withheld: string[];
}

/** Gives each distinct value a place in a list. */
class Numbered<Value> {
  readonly values: Value[] = [];
  private readonly places = new Map<string, number>();

  placeOf(name: string, make: () => Value): number {
    const place = this.places.get(name) ?? this.values.push(make()) - 1;
    this.places.set(name, place);
    return place;
  }
}

/** One for each fact, under the wording that was reached last, so that a reader can add up the counts of its wordings. */
function oncePerFact({ record }: Scope, uses: OwnUse[]): OwnUse[] {
  return [...new Map(uses.map((use) => [record.factOf(use.key)?.key ?? use.key, use])).values()];
}

/** A check that is only proposed is tried on past sessions too. Sharing that would let anyone ask what was run here. */
function isInForce({ memory, factOf }: RuleRecord, { key, check }: OwnOutcome): boolean {
  return [FROM_TEXT, TOLD_CHECK, memory.checks.get(factOf(key)?.key ?? key)?.own?.id].includes(check);
}

/** Every field is named here, and none is copied along with another. */
export function sessionsFileOf(scope: Scope, sessions: OwnSession[]): SessionsFile {
  const { record, wordings, shared, withheld } = scope;
  const [facts, lists] = [new Numbered<SharedFact>(), new Numbered<number[]>()];
  const isShared = ({ key }: { key: string }): boolean => shared.has(sourceOfKey(key));
  const wordingAt = (id: string): number[] => {
    const wording = wordings.get(id);
    if (!wording || !shared.has(wording.source) || !isShared(wording)) return [];
    const { key, tokens, leaves_trace } = wording;
    return [facts.placeOf(id, () => ({ key: cleanKey(key), id, tokens, leaves_trace: leaves_trace === 1 }))];
  };
  const keyAt = (key: string): number =>
    facts.placeOf(key, () => ({ key: cleanKey(key), id: null, tokens: 0, leaves_trace: true }));
  const listAt = (ids: string[]): number => lists.placeOf(ids.join(), () => ids.flatMap(wordingAt));

  const ids = sessions.map(({ id }) => id);
  const recordOf = ownRecords(record.ledger, ids);
  const loads = groupBy(loadsOfSessions(record.ledger, record.span, ids, withheld), ({ session }) => session);
  const described = sessions.map((session): SharedSession => {
    const own = recordOf(session.id);
    const branches = [session.branch, ...own.branches, ...own.commits.map(({ branch }) => branch)];
    return {
      id: cleanName(session.id),
      agent: session.agent ? cleanName(session.agent) : null,
      branches: unique(branches.flatMap((branch) => (branch ? cleanName(branch) : []))),
      started_at: session.started_at,
      last_seen_at: session.last_seen_at,
      imported_at: session.imported_at,
      state: session.state,
      counts: own.counts,
      loaded: listAt(own.loaded),
      sent: listAt(own.sent),
      evidence: own.evidence.flatMap(([id, kind]) => wordingAt(id).map((fact): [number, typeof kind] => [fact, kind])),
      uses: oncePerFact(scope, own.uses.filter(isShared)).map(({ key, at }) => [keyAt(key), at]),
      outcomes: own.outcomes
        .filter((each) => isShared(each) && isInForce(record, each))
        .map(({ key, check, event, call, at, outcome, step }) => ({
          fact: keyAt(key),
          check,
          event: cleanName(event),
          call: call ? cleanName(call) : null,
          at,
          outcome,
          step: step && cleanName(step),
        })),
      loads: (loads.get(session.id) ?? []).map(({ source, status, tokens }) => [
        source && cleanKey(source),
        status,
        tokens,
      ]),
      commits: own.commits.map(({ id, branch, at, next_turn_at }) => ({
        id,
        branch: branch ? cleanName(branch) : null,
        at,
        next_turn_at,
      })),
    };
  });
  return { facts: facts.values, lists: lists.values, sessions: described };
}
