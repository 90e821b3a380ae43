// A month of a busy team's activity, written straight into a ledger: the real features would take an hour over it.
import { createHash } from 'node:crypto';
import type { Fact } from '#memory/fact';
import { addEvidence } from '#memory/ledger/evidence';
import { keepRevision } from '#memory/ledger/revisions';
import type { Database } from '#platform/sqlite';
import { DAY_MS } from '#platform/time';
import type { TestRepo } from '#testing/repo';

export const EVENTS_IN_SESSION = 100;
const EVENTS_FOR_A_RECEIPT = 10;
const FACTS_IN_RECEIPT = 8;
/** Like the lines of a root rule file, these are in most sessions. Two of each receipt's facts are among them. */
const COMMON_FACTS = 20;
const DAYS = 29;
const KINDS = ['read', 'read', 'read', 'edit', 'edit', 'run', 'run', 'tool', 'turn_end'];
const TOOLS = { read: 'Read', edit: 'Edit', run: 'Bash', tool: 'Grep' };
const AGENTS = ['claude', 'claude', 'codex', 'gemini'];

/** Scattered as random ids are, and the same in each run. */
const hashOf = (text: string): string => createHash('md5').update(text).digest('hex').slice(0, 16);
const pick = (count: number, seed: string): number => Number.parseInt(hashOf(seed).slice(0, 8), 16) % count;

interface Templates {
  facts: Fact[];
  detail: object;
  asked: string;
  ranking: string;
}

function addReceipt(
  ledger: Database,
  { facts, detail, asked, ranking }: Templates,
  event,
  author: string,
  branch: string,
): void {
  const { id: event_id, receipt_id, session_id, at, summary } = event;
  const [common, nearby] = [pick(COMMON_FACTS - 1, `${receipt_id} common`), pick(facts.length - 50, receipt_id)];
  const served = [
    ...facts.slice(common, common + 2),
    ...facts.slice(COMMON_FACTS + nearby, COMMON_FACTS + nearby + FACTS_IN_RECEIPT - 2),
  ];
  const tokens = served.reduce((sum, fact) => sum + fact.tokens, 0);
  const isMissing = pick(5, `${receipt_id} miss`) === 0;
  const miss = { session_id, fact_id: facts[nearby + 40].id, receipt_id, line: 1, file: 'a.ts', at, event_id };
  ledger.insert('receipts', {
    id: receipt_id,
    session_id,
    author,
    via: 'hook',
    served_at: at,
    total_tokens: tokens + 60,
    budget_tokens: 2000,
    served_facts: served.length,
    served_tokens: tokens,
    misses: Number(isMissing),
    request: summary,
    asked,
  });
  ledger.insert('receipt_details', { receipt_id, detail: JSON.stringify({ ...detail, branch }) });
  if (isMissing) ledger.insert('misses', miss, true);
  served.forEach(({ id, line }, position) => {
    const label = id.slice(0, 8);
    ledger.insert('deliveries', { receipt_id, fact_id: id, position, label, line, files: '[]', ranking });
    if (pick(4, `${receipt_id} ${id}`) > 0) return;
    addEvidence(
      ledger,
      { receipt: receipt_id, fact: id, kind: position % 2 ? 'cited' : 'edited', detail: label },
      event_id,
    );
  });
}

function addSession(repo: TestRepo, ledger: Database, templates: Templates, index: number, start: number): void {
  const id = `sess_${hashOf(`session ${index}`)}`;
  const timeOf = (step: number): string => new Date(start + step * 6000).toISOString();
  // One agent is rare, so that a filter on it has far to look.
  const agent = index % 2000 === 7 ? 'cursor' : AGENTS[index % AGENTS.length];
  const branch = `topic-${index % 500}`;
  const [started_at, ended_at] = [timeOf(0), timeOf(EVENTS_IN_SESSION)];
  ledger.insert('sessions', {
    id,
    title: `Fix case ${index}`,
    repo_path: repo.root,
    working_dir: '',
    branch,
    agent_id: agent,
    status: 'completed',
    started_at,
    last_seen_at: ended_at,
    ended_at,
  });
  for (let step = 0; step < EVENTS_IN_SESSION; step++) {
    const hash = hashOf(`${id} ${step}`);
    const isPrompt = step % EVENTS_FOR_A_RECEIPT === 0;
    const kind = isPrompt ? 'prompt' : KINDS[pick(KINDS.length, hash)];
    const [tool, file] = [TOOLS[kind] ?? null, `src/module-${index % 250}/part-${step % 3}.ts`];
    const outcome = pick(30, `${hash} outcome`) === 0 ? 'tool_failure' : 'tool_success';
    const event = {
      id: `evt_${hash}`,
      session_id: id,
      type: isPrompt ? 'request' : tool ? outcome : kind,
      kind,
      at: timeOf(step),
      tool,
      summary: isPrompt
        ? `Case ${index}: the retry in ${file} drops the caller's input, find out why and mend it`
        : file,
      receipt_id: isPrompt ? `rcpt_${hash}` : null,
      payload: tool && JSON.stringify({ files: [file], output: 'ok '.repeat(40) }),
      call_id: tool && `call_${hash}`,
    };
    ledger.insert('events', event);
    if (isPrompt) addReceipt(ledger, templates, event, agent, branch);
  }
}

export async function fillLedger(repo: TestRepo, sessions: number): Promise<void> {
  const { catalog } = await repo.workspace.memory();
  const { ledger } = repo.workspace;
  const facts = await repo.facts();
  await repo.inject('retry in module 7');
  const detail = { ...JSON.parse(ledger.column<string>('SELECT detail FROM receipt_details')[0]), omitted: [] };
  const [asked] = ledger.column<string>('SELECT asked FROM receipts');
  const [ranking] = ledger.column<string>('SELECT ranking FROM deliveries');
  const first = Date.now() - DAYS * DAY_MS - 3_600_000;
  ledger.exec('PRAGMA cache_size = -1000000');
  ledger.write(() => {
    for (const fact of facts) keepRevision(ledger, catalog, fact);
    for (let index = 0; index < sessions; index++)
      addSession(repo, ledger, { facts, detail, asked, ranking }, index, first + (index / sessions) * DAYS * DAY_MS);
  });
  repo.workspace.close();
}
