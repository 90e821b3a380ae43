import { resolve } from 'node:path';
import type { AgentEvent, Delegation, EventSource, RuleText, SessionActivity, SubagentReport } from '#hosts/events';
import { findHost } from '#hosts/registry';
import { loadsAt, type Loads } from '#hosts/rule-loading';
import type { Survey } from '#memory/catalog/meta';
import { currentBranch } from '#memory/workspace/checkouts';
import { projectOf, type Project } from '#memory/workspace/project';
import type { Repository } from '#memory/workspace/repository';
import { quickHash } from '#platform/ids';
import { redact } from '#platform/secrets';
import { privateFor } from '../sessions/privacy';
import { storedCall, type StoredCall } from '../sessions/stored-call';
import { effectsOf, type CallEffects } from '../sessions/tool-call';

/** Where an event happened. */
interface Place {
  /** The checkout, and its branch at the time. */
  root: string;
  branch: string | null;
  /** The agent's working folder, as a repository path. */
  folder: string;
  /** The rule files that the host loaded with it, where a transcript tells. */
  rules?: RuleText[];
}

interface ToolEntry {
  type: 'before_tool' | 'after_tool';
  /** Joins what a host reports before a call to what it reports after. */
  callId: string;
  call: StoredCall;
  /** Its files, the private ones too. They bring facts and rule files, and are not stored. */
  touched: string[];
  /** All that it did, in private files too, and uncut. It is for judging, and is never stored. */
  whole?: Pick<CallEffects, 'steps' | 'edited' | 'written'>;
  /** The rule files that it brings: as its host listed them, or else which of those over its files. */
  loads?: string[] | Loads;
  delegates?: Delegation;
  report?: SubagentReport;
  isUnheard?: true;
}

/** An event in the repository's terms, ready to be recorded: now, or from the backlog. */
export type Entry = EventSource & Place & (SessionActivity | ToolEntry) & { isBlocked?: true };
export type EntryOf<Type extends Entry['type']> = Entry & { type: Type };

/** An event with what can be known of it before any source is read. */
export interface LocatedEvent {
  event: AgentEvent;
  project: Project;
  folder: string;
  effects: CallEffects | null;
}

/** Relative paths in a tool's own fields are from `base`. */
export function locateEvent(place: Repository | Project, event: AgentEvent, base = event.cwd): LocatedEvent {
  const project = 'locate' in place ? place : projectOf(place);
  const effects = 'call' in event ? effectsOf(project, event.call, resolve(event.cwd), resolve(base)) : null;
  return { event, project, folder: project.locate(resolve(event.cwd)) ?? '', effects };
}

/** Drops all that the ledger has no use for or may not keep. `survey` is null while there is no index. */
export async function entryFor(
  { event, project, folder, effects }: LocatedEvent,
  survey: Survey | null,
): Promise<Entry> {
  const { id, origin, at, agent, session, subagent, fingerprint, transcript } = event;
  const { repository } = project;
  const named = event.branch === undefined ? currentBranch(repository) : event.branch;
  const branch = named && redact(named);
  const rules = event.rules
    ?.map((rule) => ({ ...rule, path: project.locate(rule.path) ?? '' }))
    .filter(({ path }) => path);
  const place = { root: repository.root, branch, folder, rules };
  const head = { id, origin, at, agent, session, subagent, fingerprint, transcript, ...place };
  if (event.type === 'rules_loaded') return { ...head, type: event.type, path: project.locate(event.path) ?? '' };
  if (!('call' in event)) return { ...event, ...head };
  if (!effects) throw new Error('A tool call was not located.');

  const { call } = event;
  const patterns = await privateFor(project, [folder, ...effects.files, ...effects.mentioned], survey);
  const callId = call.id?.slice(0, 200) ?? quickHash(JSON.stringify([call.tool, call.input]));
  const outcome = event.type === 'after_tool' ? event.result.outcome : null;
  const touched = effects.kind === 'tool' || outcome === 'refused' ? [] : effects.files;
  const hasEdited = outcome !== 'failed' || effects.kind !== 'edit';
  const written = outcome === 'failed' ? [] : effects.written;
  const whole =
    outcome === 'refused' ? undefined : { steps: effects.steps, edited: hasEdited ? effects.edited : [], written };
  // A transcript gives these with their text, as `rules`.
  const listed = event.type === 'after_tool' && origin === 'hook' ? event.loaded : undefined;
  const isOneOfMany = effects.command !== null && touched.length > 1;
  const loads =
    listed?.flatMap((path) => project.locate(path) || []) ??
    (isOneOfMany ? 'none' : loadsAt(findHost(agent)?.rules, call));
  const tool = { ...head, callId, touched, whole, loads };
  return event.type === 'before_tool'
    ? { ...tool, type: event.type, call: storedCall(project, call, effects, patterns), delegates: event.delegates }
    : {
        ...tool,
        type: event.type,
        call: storedCall(project, call, effects, patterns, event.result),
        report: event.report,
        isUnheard: event.isUnheard,
      };
}
