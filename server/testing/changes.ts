import { readdirSync } from 'node:fs';
import { parse } from 'yaml';
import { listConflicts, resolveConflict, showConflict } from '#features/review/changes/conflicts/conflicts';
import { reviewProposal } from '#features/review/changes/proposals/apply';
import { showProposal } from '#features/review/changes/proposals/detail';
import { propose } from '#features/review/changes/proposals/propose';
import { remember } from '#features/review/changes/proposals/remember';
import { DAY_MS, withClock } from '#platform/time';
import type { ResolveInput } from '#shared/conflicts';
import type { Operation, ProposeInput } from '#shared/proposals';
import { Checkout, type Files } from './checkout';
import { TestRepo } from './repo';

export const RETRIES = 'Failed charges retry 3 times with backoff. Each attempt reuses the key.';

export const BILLING = `# Billing memory
version: "2"
summary: Seats, invoices and charges.

key_files:
  - path: retry.ts   # the schedule
    why: Decides when a charge is tried again.
    x-team: payments

contracts:
  - name: retries
    content: ${RETRIES}
  - name: cents
    content: Money is kept in integer cents.
    locked: true

gotchas:
  - Invoices round half to even.
  - Webhooks arrive out of order.
`;

export const addGotcha = (value: string): Operation => ({ op: 'add', section: 'gotchas', value });
export const setRetries = (value: Operation['value']): Operation => ({
  op: 'update',
  section: 'contracts',
  key: 'retries',
  value,
});

export async function daysLater<Result>(days: number, work: () => Promise<Result>) {
  let result: Result;
  await withClock(
    () => Date.now() + days * DAY_MS,
    async () => (result = await work()),
  );
  return result;
}

/** A repository whose root `.ctx` is changed through the real features. */
export class ChangeRepo extends TestRepo {
  async propose(operations: Operation | Operation[], more: Partial<ProposeInput> = {}) {
    const result = await propose(this.workspace, { ctx_path: '.ctx', operations: [operations].flat(), ...more });
    return { ...result, id: result.id ?? '' };
  }

  remember(text: string, more = {}) {
    return remember(this.workspace, { text, files: [], ...more });
  }

  apply(id: string, more = {}) {
    return reviewProposal(this.workspace, id, more);
  }

  /** Proposes and applies. */
  async change(operations: Operation | Operation[], more: Partial<ProposeInput> = {}) {
    return this.apply((await this.propose(operations, more)).id);
  }

  proposal(id: string) {
    return showProposal(this.workspace, id);
  }

  async conflicts() {
    const { conflicts } = await listConflicts(this.workspace, { status: 'active', limit: 50, offset: 0 });
    return Promise.all(conflicts.map(({ id }) => showConflict(this.workspace, id)));
  }

  /** Resolves the only conflict. */
  async resolve(input: Partial<ResolveInput>) {
    const [{ id }] = await this.conflicts();
    return resolveConflict(this.workspace, id, { unlock: false, ...input });
  }

  /** Writes the user's global config. */
  setOwnConfig(text: string) {
    new Checkout(this.env.CTXKIT_HOME, this.home).write({ 'config.yaml': text });
  }

  /** As an ordinary YAML reader sees the file. */
  data(name = '.ctx') {
    return parse(this.read(name));
  }

  /** The root `.ctx`'s revisions or settled conflicts, as their own files have them. The latest revision is first. */
  records(kind: 'revision' | 'conflict' = 'revision') {
    const names = readdirSync(this.path('.ctxl/history')).filter((name) => name.startsWith(`${kind}-`));
    return names.map((name) => this.data(`.ctxl/history/${name}`)).sort((a, b) => b.version - a.version);
  }

  /** The file up to its history. */
  body(name = '.ctx') {
    return this.read(name).replace(/(\r?\n)(\r?\n)?_history:[^]*$/, '$1');
  }
}

export function billingRepo(files: Files = {}) {
  return new ChangeRepo().init({ '.ctx': BILLING, 'retry.ts': 'export const ATTEMPTS = 3;\n', ...files });
}
