import * as z from 'zod/mini';
import { logEvent } from '#features/observe/agents/log-event';
import { sessionsWithBreaks } from '#features/observe/rules/summary';
import { showSession } from '#memory/ledger/reports/sessions';
import type { Workspace } from '#memory/workspace';
import { isRecord } from '#platform/collections';
import { parseInput } from '#platform/input';
import { name, paging } from '#shared/fields';
import { eventInput, sessionsQuery } from '#shared/sessions';
import { count, oneOf, SESSION, text, texts, type Call, type Tool } from '../tool';

const showInput = z.object({ session: z.optional(name), limit: paging(30).limit });

function sessionOf(call: Call): [Workspace, string] {
  const { session } = call.args;
  const workspace = typeof session === 'string' ? call.workspaceHolding('sessions', session) : call.workspace();
  return [workspace, call.session(workspace)];
}

export const SESSION_TOOLS: Tool[] = [
  {
    name: 'ctxkit.log_event',
    title: 'Log a tool call',
    description:
      'Put a tool call on the session’s timeline, where edits and commands count as use. Hooks do this already.',
    isReadOnly: false,
    arguments: {
      event_type: oneOf(['tool_success', 'tool_failure']),
      payload: {
        type: 'object',
        properties: {
          tool_name: text('Such as Edit or Bash'),
          tool_input: { type: 'object', properties: { command: text('The shell command') } },
          file_paths: texts('Files that it read or edited'),
          exit_code: { type: 'integer' },
          error: text('Why it failed'),
        },
      },
      ...SESSION,
    },
    required: ['event_type', 'payload'],
    run: (call) => {
      const { payload, ...rest } = call.args;
      const input = parseInput(eventInput, { tool_name: 'unknown', ...(isRecord(payload) ? payload : {}), ...rest });
      return logEvent(...sessionOf(call), input);
    },
  },
  {
    name: 'ctxkit.sessions.list',
    title: 'List sessions',
    description: 'Agent sessions, newest first, with facts served and used.',
    isReadOnly: true,
    arguments: { status: oneOf(['active', 'completed']), limit: count('Default: 20') },
    aliases: { repo_path: 'repo_root' },
    run: ({ args, workspace }) => sessionsWithBreaks(workspace(), parseInput(sessionsQuery, args)),
  },
  {
    name: 'ctxkit.sessions.show',
    title: 'Show a session',
    description: 'One session and the end of its timeline.',
    isReadOnly: true,
    arguments: { ...SESSION, limit: count('Latest events; default: 30') },
    run: (call) => {
      const { limit } = parseInput(showInput, call.args);
      const [holder, id] = sessionOf(call);
      // A whole timeline with its payloads could fill the model's window.
      const { events, ...session } = showSession(holder.ledger, id, false);
      const latest = events.slice(-limit);
      return { ...session, events: latest, events_omitted: events.length - latest.length };
    },
  },
];
