import { readLedgerMeta, writeLedgerMeta } from '#memory/ledger/meta';
import type { ConfigFile } from '#memory/workspace/config';
import { signed, verified } from '#memory/workspace/signature';
import { fromStored, type Database } from '#platform/sqlite';

const META_KEY = 'auto_approve_allowance';

/** A repository's `auto_approve` settings as they were when the user allowed them. */
export type Allowance = Pick<ConfigFile, 'values' | 'agents'>;

function requestIn(values: ConfigFile['values']): ConfigFile['values'] {
  return {
    'auto_approve.all': values['auto_approve.all'],
    'auto_approve.sections': values['auto_approve.sections'],
    'auto_approve.excluded_owners': values['auto_approve.excluded_owners'],
  };
}

export function readAllowance(ledger: Database): Allowance | null {
  const json = verified(readLedgerMeta<string | null>(ledger, META_KEY) ?? '');
  return json === null ? null : fromStored<Allowance>(json);
}

export function saveAllowance(ledger: Database, { values, agents }: Allowance): void {
  const profiles = agents.map((agent) => ({ name: agent.name, values: requestIn(agent.values) }));
  const json = JSON.stringify({ values: requestIn(values), agents: profiles });
  writeLedgerMeta(ledger, META_KEY, signed(json));
}

export function deleteAllowance(ledger: Database): void {
  writeLedgerMeta(ledger, META_KEY, null);
}
