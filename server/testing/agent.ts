import { answerEvent } from '#features/observe/agents/answer';
import { workspaceForHook } from '#features/observe/agents/hook-workspace';
import { readEvent } from '#hosts/read-event';
import { findHost } from '#hosts/registry';
import { listReceipts, showReceipt } from '#memory/ledger/reports/receipts';
import { showSession } from '#memory/ledger/reports/sessions';
import type { TestRepo } from './repo';

/** Plays one session of a host's events through its adapter and the hook's handler, in this process. */
export class TestAgent {
  repo: TestRepo;
  host: string;
  session: string;
  private calls = 0;

  constructor(repo: TestRepo, host = 'claude', session = `${host}-1`) {
    this.repo = repo;
    this.host = host;
    this.session = session;
  }

  async answer(name: string, fields: object = {}, deadline?: number) {
    const payload = { session_id: this.session, cwd: this.repo.root, hook_event_name: name, ...fields };
    const { host, event } = readEvent(findHost(this.host), JSON.stringify(payload)) ?? {};
    if (!event) return {};
    const workspace = workspaceForHook(host, event, deadline);
    const answer = await answerEvent(workspace, event, deadline);
    workspace.close('call' in event || event.type === 'prompt');
    return answer;
  }

  /** The text that the model gets. */
  async send(name: string, fields: object = {}) {
    return (await this.answer(name, fields)).context ?? '';
  }

  start(source = 'startup', fields: object = {}) {
    return this.send('SessionStart', { source, ...fields });
  }

  prompt(prompt: string) {
    return this.send(this.host === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit', { prompt, prompt_id: this.calls++ });
  }

  /** Both of a call's events, as the host sends them. */
  async tool(tool_name: string, tool_input: object, fields: object = {}) {
    const call = { tool_name, tool_input, tool_use_id: `call-${this.calls++}`, ...fields };
    if (this.host === 'gemini') return this.send('AfterTool', call);
    return `${await this.send('PreToolUse', call)}${await this.send('PostToolUse', call)}`;
  }

  read(path: string, fields: object = {}) {
    return this.tool('Read', { file_path: this.repo.path(path) }, fields);
  }

  edit(path: string, fields: object = {}) {
    return this.tool('Edit', { file_path: this.repo.path(path), old_string: 'a', new_string: 'b' }, fields);
  }

  run(command: string, fields: object = {}) {
    return this.tool('Bash', { command }, fields);
  }

  get detail() {
    return showSession(this.repo.workspace.ledger, this.session);
  }

  /** Oldest first. */
  get receipts() {
    const { receipts } = listReceipts(this.repo.workspace.ledger, { session: this.session, limit: 100, offset: 0 });
    return receipts.toReversed().map(({ id }) => showReceipt(this.repo.workspace.ledger, id));
  }

  /** For each delivery of the fact with this text: how it came, and its kinds of evidence. */
  deliveries(text: string) {
    return this.receipts.flatMap(({ via, facts }) =>
      facts
        .filter(({ content }) => content.includes(text))
        .map(({ evidence }) => [via, ...evidence.map(({ kind }) => kind)]),
    );
  }
}

export function labelOf(text: string, fact: string) {
  const label = text
    .split('\n')
    .find((line) => line.includes(fact))
    ?.match(/f-\w+/)?.[0];
  if (!label) throw new Error(`"${fact}" is not in: ${text}`);
  return label;
}
