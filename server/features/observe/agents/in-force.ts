import { muteTest } from '#features/packs/exclusions';
import { factWithKey } from '#memory/catalog/queries';
import { checkOf, type Fact, type FactCheck } from '#memory/fact';
import type { OnBreak } from '#shared/checks';
import type { Agent } from './agent';

export interface RuleInForce {
  fact: Fact;
  check: FactCheck;
  onBreak: OnBreak;
}

/** A rule as the files have it now. Null when it is gone, superseded or has no check. */
export function ruleInForce({ memory }: Agent, key: string): RuleInForce | null {
  const [fact, written] = [factWithKey(memory.catalog, key), memory.checks.get(key)];
  const check = fact && checkOf(fact, written);
  return fact && check && !fact.superseded ? { fact, check, onBreak: written?.onBreak ?? 'remind' } : null;
}

/** A muted rule is not sent, in a reminder or a refusal either. */
export function isMutedFor({ memory, config }: Agent, { fact }: RuleInForce): boolean {
  return muteTest(memory, config)(fact);
}
