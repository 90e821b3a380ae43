import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Checkout } from './checkout';

interface Options {
  id?: string;
  cwd?: string;
  branch?: string;
  /** The time of the first row. Each later one is a second on. */
  at?: string;
}

/** A host's transcript, written row by row into a checkout's home. */
export abstract class Transcript {
  readonly id: string;
  cwd: string;
  branch: string;
  rows: (object | string)[] = [];
  abstract path: string;
  protected readonly home: string;
  private time: number;

  constructor(repo: Checkout, { id = randomUUID(), cwd = repo.root, branch = 'main', at }: Options = {}) {
    [this.id, this.cwd, this.branch, this.home] = [id, cwd, branch, repo.home];
    this.time = Date.parse(at ?? '2026-03-02T09:00:00Z');
  }

  protected tick() {
    return new Date((this.time += 1000) - 1000).toISOString();
  }

  /** A row of any shape, or a line that is none. */
  raw(row: object | string) {
    this.rows.push(row);
    return this;
  }

  save(path = this.path) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join(''));
    this.path = path;
    return this;
  }
}

export class ClaudeTranscript extends Transcript {
  path = join(this.home, '.claude/projects', this.cwd.replaceAll(/[^A-Za-z0-9]/g, '-'), `${this.id}.jsonl`);
  /** Fields of every row from now on. */
  fields: object = {};

  row(type: string, fields: object) {
    const place = { sessionId: this.id, cwd: this.cwd, gitBranch: this.branch, version: '2.1.40', isSidechain: false };
    return this.raw({ type, uuid: randomUUID(), timestamp: this.tick(), ...place, ...this.fields, ...fields });
  }

  prompt(content: string | object[], fields: object = {}) {
    return this.row('user', { message: { role: 'user', content }, ...fields });
  }

  say(text: string, stop_reason: string | null = null) {
    return this.row('assistant', { message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason } });
  }

  use(name: string, input: object, id = `toolu_${randomUUID()}`) {
    this.row('assistant', { message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] } });
    return id;
  }

  result(tool_use_id: string, error?: string, fields: object = {}) {
    return this.prompt([{ type: 'tool_result', tool_use_id, content: error ?? 'ok', is_error: !!error }], fields);
  }

  tool(name: string, input: object, error?: string, fields: object = {}) {
    return this.result(this.use(name, input), error, fields);
  }

  run(command: string, error?: string) {
    return this.tool('Bash', { command }, error);
  }

  read(path: string) {
    return this.tool('Read', { file_path: join(this.cwd, path) });
  }

  edit(path: string, new_string = 'b', error?: string) {
    return this.tool('Edit', { file_path: join(this.cwd, path), old_string: 'a', new_string }, error);
  }

  instructions(files: Record<string, string>) {
    const listed = Object.entries(files).map(([path, content]) => ({ path: join(this.cwd, path), content }));
    return this.row('attachment', { attachment: { type: 'instructions', files: listed } });
  }

  compact() {
    this.row('system', { subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
    return this.prompt('This session is being continued.', { isCompactSummary: true });
  }
}

export class CodexTranscript extends Transcript {
  path = join(this.home, '.codex/sessions/2026/03/02', `rollout-2026-03-02T09-00-00-${this.id}.jsonl`);

  row(type: string, payload: object) {
    return this.raw({ timestamp: this.tick(), type, payload });
  }

  begin(meta: object = {}) {
    return this.row('session_meta', { id: this.id, cwd: this.cwd, git: { branch: this.branch }, ...meta });
  }

  event(type: string, fields: object = {}) {
    return this.row('event_msg', { type, ...fields });
  }

  item(type: string, fields: object) {
    return this.event('item_completed', { item: { type, id: `item_${randomUUID()}`, ...fields } });
  }

  prompt(text: string, turn_id: string = randomUUID()) {
    return this.event('task_started', { turn_id }).item('UserMessage', { content: [{ type: 'text', text }] });
  }

  run(command: string, exit_code = 0, fields: object = {}) {
    const status = exit_code === 0 ? 'completed' : 'failed';
    const place = { command: ['/bin/bash', '-lc', command], cwd: `file://${this.cwd}` };
    return this.item('CommandExecution', { ...place, exit_code, status, ...fields });
  }

  /** A call as the model made it, and what it was told. */
  call(name: string, input: object | string, output: string, call_id = `call_${randomUUID()}`) {
    const [type, given] =
      typeof input === 'string'
        ? ['custom_tool_call', { input }]
        : ['function_call', { arguments: JSON.stringify(input) }];
    return this.row('response_item', { type, name, call_id, ...given }).row('response_item', {
      type: `${type}_output`,
      call_id,
      output,
    });
  }

  instructions(content: string) {
    const text = `# AGENTS.md instructions for ${this.cwd}\n\n<INSTRUCTIONS>\n${content}\n</INSTRUCTIONS>`;
    return this.row('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  }
}

export class GeminiTranscript extends Transcript {
  path = join(this.home, '.gemini/tmp/shop/chats', `session-2026-03-02T09-00-${this.id.slice(0, 8)}.jsonl`);

  begin(fields: object = {}) {
    mkdirSync(join(this.home, '.gemini/tmp/shop'), { recursive: true });
    writeFileSync(join(this.home, '.gemini/tmp/shop/.project_root'), this.cwd);
    return this.raw({ sessionId: this.id, projectHash: 'hash', startTime: this.tick(), kind: 'main', ...fields });
  }

  prompt(text: string) {
    return this.raw({ id: randomUUID(), timestamp: this.tick(), type: 'user', content: [{ text }] });
  }

  say(content: string) {
    return this.raw({ id: randomUUID(), timestamp: this.tick(), type: 'gemini', content });
  }

  /** The host writes a reply bare, then with its call scheduled, then with its call finished. */
  tool(name: string, args: object, response: object = { output: 'ok' }, status = 'success') {
    const reply = { id: randomUUID(), timestamp: this.tick(), type: 'gemini', content: '' };
    const call = { id: `${name}__${randomUUID()}`, name, args };
    const result = [{ functionResponse: { id: call.id, name, response } }];
    this.raw(reply).raw({ ...reply, toolCalls: [{ ...call, status: 'scheduled' }] });
    this.raw({ ...reply, toolCalls: [{ ...call, status, result, timestamp: this.tick() }] });
    return this.raw({ id: randomUUID(), timestamp: this.tick(), type: 'user', content: result });
  }
}
