import type { Draft } from '#features/packs/build-pack';
import { labeller } from '#features/packs/labels';
import { writeReceipt } from '#features/packs/record-pack';
import { unscored } from '#features/packs/selection';
import type { Loads } from '#hosts/rule-loading';
import type { Fact } from '#memory/fact';
import { copyReceipt, factIdsServedTo } from '#memory/ledger/receipts';
import { requireSession } from '#memory/ledger/sessions';
import { sumBy, unique } from '#platform/collections';
import { resolveInside } from '#platform/files';
import { newId, newReceiptId } from '#platform/ids';
import { LIMITS } from '#shared/limits';
import { VIA_HOST } from '#shared/vocabulary';
import { currentRuleFiles, factsLoadedFrom, ruleFilesAt, type RuleFiles } from '../host-files/rule-files';
import { addToTimeline, type Agent } from './agent';
import type { EntryOf } from './entry';

/** Stands among the loaded files once those of the agent's start have been worked out. */
const STARTED = '';

/** Rule files that were recorded before the host had said whether it loaded them. */
export interface Guess {
  paths: string[];
  /** Those that it has still not named. */
  open: string[];
  receipt: string | undefined;
  /** Undefined for those of the agent's start. */
  call: string | undefined;
  at: string;
}

function hostDraft({ ledger, entry, config }: Agent, facts: Fact[]): Draft {
  const labelOf = labeller([...factIdsServedTo(ledger, entry.session), ...facts.map(({ id }) => id)]);
  return {
    body: { text: '', tokens: sumBy(facts, ({ tokens }) => tokens) },
    chosen: facts.map((fact) => ({
      ...unscored(fact, 'SCOPE_MATCH', { scope: fact.folder }),
      label: labelOf(fact.id),
    })),
    omitted: [],
    warnings: [],
    config: config.for(entry.agent ?? undefined, { budget: 0 }),
  };
}

function ruleFilesOf({ session, entry, memory }: Agent): RuleFiles {
  return session.ruleFilesAt?.(entry) ?? currentRuleFiles(memory);
}

/** Writes a receipt for rule files that the host has read, so that they earn evidence and are not sent again. */
export function recordRuleFiles(agent: Agent, paths: string[], call?: string): string | undefined {
  const { ledger, memory, state, entry, host } = agent;
  if (!host || paths.length === 0) return undefined;
  for (const path of paths) state.note('loaded', path);
  const held = state.holdings();
  const unheld = factsLoadedFrom(memory, host.rules, paths, ruleFilesOf(agent)).filter(
    (fact) => !held(fact, () => false),
  );
  // A receipt lists a text once, but the agent now has it for this file's scope as well.
  state.hold(unheld, VIA_HOST);
  const facts = unheld.filter((fact) => !held(fact, () => true));
  if (facts.length === 0) return undefined;

  const { session, subagent, at, branch, folder: cwd } = entry;
  const [id, summary] = [newReceiptId(), paths.join(', ')];
  const request = `Loaded by the host: ${summary}`;
  const handover = {
    id,
    session,
    subagent,
    at,
    branch,
    agent: host.name,
    via: VIA_HOST,
    request,
    cwd,
    files: paths,
    footer: null,
  };
  const { hostReceipts } = agent.session;
  const contents = hostReceipts ? [host.name, summary, ...facts.map((fact) => `${fact.id}:${fact.line}`)].join() : '';
  const original = hostReceipts?.get(contents);
  if (original === undefined || !copyReceipt(ledger, original, { id, session, subagent, servedAt: at, cwd, branch })) {
    writeReceipt(ledger, memory, hostDraft(agent, facts), handover);
    hostReceipts?.set(contents, id);
  }
  agent.session.receipts++;
  addToTimeline(agent, { id: newId('evt'), type: 'rules_loaded', kind: 'host_rules', summary, receipt: id, call });
  return id;
}

/** The rule files that the host has given the agent, or is known not to. Neither is still to come. */
export function settledRuleFiles({ state }: Pick<Agent, 'state'>): string[] {
  return [...state.notes('loaded'), ...state.notes('skipped')];
}

function guessRuleFiles(agent: Agent, files: string[], loads: Loads, call?: string): void {
  const { ledger, state, entry, host } = agent;
  if (!host) return;
  const { working_dir: cwd } = requireSession(ledger, entry.session);
  const place = { cwd, files, skipsAgentsMd: loads === 'all_but_agents_md' };
  const paths = ruleFilesAt(ruleFilesOf(agent), host.rules, place, settledRuleFiles(agent));
  const isStillBare = (): boolean =>
    state.notes('skipped').length > 0 && state.notes('loaded').every((path) => path === STARTED);
  if (
    entry.type === 'subagent' ? host.rules.startsBare?.(entry.name) : call && host.rules.mayStayBare && isStillBare()
  ) {
    for (const path of paths) state.note('skipped', path);
    return;
  }
  const receipt = recordRuleFiles(agent, paths, call);
  if (paths.length === 0 || entry.origin !== 'hook' || !host.rules.reported) return;
  state.note('guessed', JSON.stringify({ paths, open: paths, receipt, call, at: entry.at } satisfies Guess));
}

/** Those of the agent's start. Each is recorded once: the host keeps the text that it read, so a change must come from a hook. */
export function recordHostRules(agent: Agent): void {
  const { state, entry, host, session } = agent;
  if (!host || entry.rules || session.explored?.has(entry.subagent)) return;
  (session.explored ??= new Map()).set(entry.subagent, new Set());
  if (state.notes('loaded').includes(STARTED)) return;
  state.note('loaded', STARTED);
  guessRuleFiles(agent, [], 'all');
}

/** Those that a call brings. Call `recordHostRules` first. */
export function recordCallRules(agent: Agent, entry: EntryOf<'before_tool' | 'after_tool'>): void {
  const { memory, state, session } = agent;
  const { loads = 'all', callId } = entry;
  const { realPathOf = (path: string) => resolveInside(memory.repository.root, path) } = session;
  if (entry.rules || loads === 'none') return;
  if (typeof loads !== 'string') {
    const listed = unique(loads.flatMap((path) => realPathOf(path) ?? []));
    recordRuleFiles(
      agent,
      listed.filter((path) => !state.notes('loaded').includes(path)),
      callId,
    );
    return;
  }
  const explored = session.explored?.get(entry.subagent);
  const files = entry.touched
    .slice(0, LIMITS.requestFiles)
    .filter((path) => !explored?.has(`${loads} ${path}`) && realPathOf(path) !== null);
  for (const path of files) explored?.add(`${loads} ${path}`);
  if (files.length > 0) guessRuleFiles(agent, files, loads, callId);
}

/** Where a transcript has the rule files that came with an event, nothing needs to be worked out. */
export function recordToldRules(agent: Agent, call?: string): void {
  const { entry, state } = agent;
  if (!entry.rules?.length) return;
  if (call === undefined && !state.notes('loaded').includes(STARTED)) state.note('loaded', STARTED);
  recordRuleFiles(agent, unique(entry.rules.map(({ path }) => path)), call);
}

/** Compaction drops all that the agent was given, and its host then loads the rule files again. */
export function forgetContext(agent: Agent): void {
  const { ledger, state, session, entry, host } = agent;
  if (host?.rules.loadsOnce) {
    const start = { cwd: requireSession(ledger, entry.session).working_dir, files: [] };
    const again = [STARTED, ...ruleFilesAt(ruleFilesOf(agent), host.rules, start, [])];
    for (const path of state.notes('loaded')) if (!again.includes(path)) state.note('skipped', path);
  }
  state.forgetContext();
  session.explored?.delete(entry.subagent);
}
