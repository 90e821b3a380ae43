import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Transcript } from './transcripts';

/** Copilot CLI's `events.jsonl`. */
export class CopilotTranscript extends Transcript {
  path = join(this.home, '.copilot/session-state', this.id, 'events.jsonl');
  /** The subagent that the rows from now on belong to. */
  agentId: string | undefined;

  row(type: string, data: object = {}) {
    return this.raw({ type, data, agentId: this.agentId, id: randomUUID(), timestamp: this.tick() });
  }

  begin() {
    return this.row('session.start', { sessionId: this.id, context: { cwd: this.cwd, branch: this.branch } });
  }

  prompt(content: string, fields: object = {}) {
    return this.row('user.message', { content, transformedContent: `<current_datetime/>\n\n${content}`, ...fields });
  }

  say(content: string) {
    return this.row('assistant.message', { content, toolRequests: [] });
  }

  use(toolName: string, input: unknown) {
    const toolCallId = `toolu_${randomUUID()}`;
    this.row('assistant.message', { content: 'First this.', toolRequests: [{ toolCallId, name: toolName }] });
    this.row('tool.execution_start', { toolCallId, toolName, arguments: input });
    return toolCallId;
  }

  result(toolCallId: string, content = '', fields: object = {}) {
    const ending = 'error' in fields ? { success: false } : { success: true, result: { content } };
    return this.row('tool.execution_complete', { toolCallId, ...ending, ...fields });
  }

  tool(toolName: string, input: unknown, content = '', fields: object = {}) {
    return this.result(this.use(toolName, input), content, fields);
  }

  run(command: string, exitCode = 0) {
    return this.tool('bash', { command }, shellOutput(exitCode), { shellExecution: { exitCode } });
  }
}

export function shellOutput(exitCode: number, printed = '') {
  return `${printed}\n<shellId: 0 completed with exit code ${exitCode}>`;
}
