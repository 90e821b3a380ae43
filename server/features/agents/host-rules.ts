import type { Fact } from '#memory/fact';
import { factIdsServedTo } from '#memory/ledger/receipts';
import { requireSession } from '#memory/ledger/sessions';
import { groupBy, sumBy } from '#platform/collections';
import { newReceiptId } from '#platform/ids';
import { VIA_HOST } from '#shared/vocabulary';
import type { Draft } from '../packs/build-pack';
import { labeller } from '../packs/labels';
import { writeReceipt } from '../packs/record-pack';
import { unscored } from '../packs/selection';
import { HOSTS } from './hosts';
import { factsLoadedFrom, ruleFilesAt } from './rule-files';
import { addToTimeline, type Visit } from './visit';

const LOADED = 'Loaded by the host: ';

/** The rule files that such a receipt names in place of a request. */
export function pathsLoadedIn(request: string): string[] {
  return request.slice(LOADED.length).split(', ');
}

/** Stands among the loaded files once those of the agent's start have been worked out. */
const STARTED = '';

function hostDraft({ ledger, event, config }: Visit, facts: Fact[]): Draft {
  const labelOf = labeller([...factIdsServedTo(ledger, event.session), ...facts.map(({ id }) => id)]);
  const files = [...groupBy(facts, ({ source }) => source)].map(
    ([source, group]) => `## ${source}\n${group.map(({ content }) => `${content}\n`).join('')}`,
  );
  return {
    body: { text: files.join(''), tokens: sumBy(facts, ({ tokens }) => tokens) },
    chosen: facts.map((fact) => ({
      ...unscored(fact, 'SCOPE_MATCH', { scope: fact.folder }),
      label: labelOf(fact.id),
    })),
    omitted: [],
    warnings: [],
    config: config.for(event.host, { budget: 0 }),
  };
}

/** Writes a receipt for rule files that the host has read, so that they earn evidence and are not sent again. */
export function recordRuleFiles(visit: Visit, paths: string[], call?: string): void {
  const { ledger, memory, state, event, cwd } = visit;
  if (paths.length === 0) return;
  for (const path of paths) state.note('loaded', path);
  const held = state.holdings();
  const facts = factsLoadedFrom(memory, HOSTS[event.host], paths).filter((fact) => !held(fact));
  if (facts.length === 0) return;

  const { session, subagent, host: agent } = event;
  const [id, summary] = [newReceiptId(), paths.join(', ')];
  const request = `${LOADED}${summary}`;
  const handover = { id, session, subagent, agent, via: VIA_HOST, request, cwd, files: [], footer: null };
  writeReceipt(ledger, memory, hostDraft(visit, facts), handover);
  state.hold(facts, VIA_HOST);
  addToTimeline(visit, { type: 'rules_loaded', kind: 'host_rules', summary, receipt: id, call });
}

/** Each file is recorded once: the host keeps the text that it read, so a later change must come from a hook. */
export function recordHostRules(visit: Visit, files: string[] = [], call?: string): void {
  const { ledger, memory, state, event } = visit;
  const loaded = state.notes('loaded');
  const hasStarted = loaded.includes(STARTED);
  if (hasStarted && files.length === 0) return;
  if (!hasStarted) state.note('loaded', STARTED);
  const { working_dir: cwd } = requireSession(ledger, event.session);
  recordRuleFiles(visit, ruleFilesAt(memory, HOSTS[event.host], { cwd, files }, loaded), call);
}
