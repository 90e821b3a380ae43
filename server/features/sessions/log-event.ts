import { applyRetentionIfDue } from '#memory/ledger/retention';
import { addEvent, requireSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { pathInRepository } from '#memory/workspace/repository';
import { isRecord, unique } from '#platform/collections';
import { matchesAny } from '#platform/path-pattern';
import type { EventInput } from '#shared/sessions';
import { observeAction } from '../usage/observe';

const EDITING_TOOL = /edit|write|replace|patch|create/i;
const FILE_FIELDS = ['file_path', 'path', 'notebook_path', 'absolute_path'];
const MOST_COMMAND_CHARACTERS = 20_000;
const PRIVATE = '(a path that is never logged)';

function textField(input: unknown, name: string): string | null {
  const value = isRecord(input) ? input[name] : undefined;
  return typeof value === 'string' ? value : null;
}

/** Puts a tool call on the session's timeline, and counts it as evidence for the facts that it bears out. */
export async function logEvent(
  workspace: Workspace,
  session: string,
  input: EventInput,
): Promise<{ event_id: string }> {
  const memory = await workspace.memory();
  const { ledger, repository } = workspace;
  const { event_type: type, tool_name: tool, ...payload } = input;
  const { working_dir: cwd } = requireSession(ledger, session);
  const inRepository = (paths: (string | null)[], folder: string): string[] =>
    unique(paths.flatMap((path) => (path && pathInRepository(repository, path, folder)) || []));

  const command = textField(input.tool_input, 'command')?.slice(0, MOST_COMMAND_CHARACTERS) ?? null;
  const written = [...(input.file_paths ?? []), ...FILE_FIELDS.map((name) => textField(input.tool_input, name))];
  const files = inRepository(written, '');
  const words = [...written, ...(command?.split(/[\s"'`;|&<>=()]+/) ?? [])];
  const privatePatterns = [...memory.survey.neverLog, ...memory.survey.neverRead];
  const mentioned = privatePatterns.length > 0 ? [...inRepository(words, ''), ...inRepository(words, cwd)] : [];
  const isPrivate = mentioned.some((path) => matchesAny(privatePatterns, path));

  applyRetentionIfDue(ledger, memory.config);
  return ledger.write(() => {
    if (isPrivate) return { event_id: addEvent(ledger, { session, type, tool, summary: PRIVATE }) };
    const { exit_code, duration_ms, error, tool_input, tool_response } = payload;
    const stored = { exit_code, duration_ms, files, error, tool_input, tool_response };
    const event = addEvent(ledger, { session, type, tool, summary: command ?? files.join(', '), payload: stored });
    const editedFiles = type === 'tool_success' && EDITING_TOOL.test(tool) ? files : [];
    observeAction(ledger, memory, { session, event, editedFiles, command });
    return { event_id: event };
  });
}
