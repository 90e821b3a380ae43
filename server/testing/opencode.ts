import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Database } from '#platform/sqlite';
import type { Checkout } from './checkout';
import { afterTest } from './sandbox';

const TABLES = `
  CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, time_created INTEGER, time_updated INTEGER);
  CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
  CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);`;

/** OpenCode's database in a checkout's home. It stays open, as it does while OpenCode runs. */
export class OpenCodeStore {
  readonly path: string;
  readonly database: Database;
  private readonly root: string;
  private time = Date.parse('2026-03-02T09:00:00Z');

  constructor({ home, root }: Checkout) {
    [this.path, this.root] = [join(home, '.local/share/opencode/opencode.db'), root];
    mkdirSync(dirname(this.path), { recursive: true });
    this.database = new Database(this.path);
    this.database.useWriteAheadLog();
    this.database.exec(TABLES);
    afterTest(() => this.database.close());
  }

  tick() {
    return (this.time += 1000);
  }

  session({ parent = null, directory = this.root }: { parent?: string | null; directory?: string } = {}) {
    const [id, time_created] = [`ses_${randomUUID()}`, this.tick()];
    this.database.insert('session', { id, parent_id: parent, directory, time_created, time_updated: time_created });
    return new OpenCodeSession(this, id);
  }
}

export class OpenCodeSession {
  readonly id: string;
  private readonly store: OpenCodeStore;

  constructor(store: OpenCodeStore, id: string) {
    [this.store, this.id] = [store, id];
  }

  /** A part that is text is stored as it is. */
  message(fields: object, parts: (object | string)[], created = this.store.tick()) {
    const [{ database }, id, session_id] = [this.store, `msg_${randomUUID()}`, this.id];
    database.insert('message', { id, session_id, time_created: created, data: JSON.stringify(fields) });
    for (const [place, part] of parts.entries()) {
      const data = typeof part === 'string' ? part : JSON.stringify(part);
      database.insert('part', { id: `prt_${id}_${place}`, message_id: id, session_id, data });
    }
    database.run('UPDATE session SET time_updated = max(time_updated, ?) WHERE id = ?', created, session_id);
    return this;
  }

  prompt(text: string, agent = 'build') {
    const added = { type: 'text', synthetic: true, text: 'Notes from a plugin.' };
    return this.message({ role: 'user', agent }, [{ type: 'text', text }, added]);
  }

  say(text: string, fields: object = {}) {
    return this.message({ role: 'assistant', finish: 'stop', ...fields }, [{ type: 'text', text }]);
  }

  tool(tool: string, input: object, state: object = {}, callID = `toolu_${randomUUID()}`) {
    const status = 'error' in state ? 'error' : 'completed';
    const part = { type: 'tool', tool, callID, state: { status, input, ...state } };
    return this.message({ role: 'assistant', finish: 'tool-calls' }, [{ type: 'step-start' }, part]);
  }

  run(command: string, exit: number | null = 0, callID?: string) {
    return this.tool('bash', { command }, { output: 'Printed.', metadata: { exit } }, callID);
  }

  /** A new session that starts with copies of this one's messages. */
  fork() {
    const [{ database }, fork] = [this.store, this.store.session()];
    for (const { id, time_created, data } of database.all('SELECT * FROM message WHERE session_id = ?', this.id))
      fork.message(JSON.parse(data), database.column('SELECT data FROM part WHERE message_id = ?', id), time_created);
    return fork;
  }
}
