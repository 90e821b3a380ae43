import { selectForCommand } from '#features/packs/for-command';
import { selectForFiles } from '#features/packs/for-files';
import { withMore, type Selection } from '#features/packs/selection';
import type { Memory } from '#memory/catalog/refresh';
import { stepsAsText } from '#memory/ledger/call-record';
import type { Config } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { STARTED } from '../checks/past-actions';
import { addToTimeline, type Agent } from './agent';
import { deliver, draftFor, NOTHING, requireCurrent, undelivered, type Sent } from './deliver';
import { eventOfCall, isKeptAtStart, touchedFiles, type CallEntry } from './record-call';

function getsFacts({ config }: Agent, { call }: CallEntry): boolean {
  const allowed = config.get('hooks.preToolUse.allowlist').map((name) => name.toLowerCase());
  const isAllowed = allowed.length === 0 || allowed.includes(call.tool.toLowerCase());
  return call.kind !== 'tool' && isAllowed && config.get('hooks.preToolUse.enabled');
}

export function configForCall(config: Config, agent: string | undefined): Config {
  return config.for(agent, { budget: config.get('hooks.preToolUse.budget'), 'scoring.mode': 'relevance' });
}

interface Call {
  /** Where its commands run. */
  folders: string[];
  files: string[];
  command: string | undefined;
}

export function selectForCall(memory: Memory, { folders, files, command }: Call, config: Config): Selection {
  return withMore(selectForFiles(memory, files, config), command ? selectForCommand(memory, command, folders) : []);
}

/** Facts go out at the first of a call's two events that finds any. */
export function serveCall(agent: Agent, entry: CallEntry): Sent {
  if (!getsFacts(agent, entry)) return NOTHING;
  const { tool, summary, isPrivate, record } = entry.call;
  const config = configForCall(agent.config, entry.agent ?? undefined);
  const [files, command] = [touchedFiles(agent, entry), stepsAsText(record.steps) || undefined];
  const folders = unique(record.steps.map(({ folder }) => folder ?? entry.folder));
  const { ranked, ...rest } = selectForCall(agent.memory, { folders, files, command }, config);
  if (ranked.length === 0) return NOTHING;
  // The reasons on a receipt would name the path.
  const selection = { ...rest, ranked: isPrivate ? ranked.map((each) => ({ ...each, matched: {} })) : ranked };
  const draft = draftFor(agent, selection, { config });
  if (draft.chosen.length === 0) return undelivered(draft);
  requireCurrent(agent.memory, draft);
  const request = `${tool} ${summary}`;
  const sent = isPrivate
    ? deliver(agent, draft, request)
    : deliver(agent, draft, request, { kind: 'tool', command, folders }, files);
  if (entry.type === 'before_tool' && !isKeptAtStart(agent, entry))
    addToTimeline(agent, { ...eventOfCall(entry), ...sent, type: STARTED });
  return sent;
}
