import type { Memory } from '#memory/catalog/refresh';
import { AgentState } from '#memory/ledger/agent-state';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { addEvent, closeAbandonedSessions, findSession, openSession, titleSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { pathInRepository, type Repository } from '#memory/workspace/repository';
import { resolveInside } from '#platform/files';
import { describeCall } from '../sessions/tool-call';
import { onEnd, onWorkDone } from './endings';
import type { AgentEvent } from './events';
import { recordHostRules, recordRuleFiles } from './host-rules';
import { onCompacted, onCompacting, onPrompt, onStart, onSubagent } from './openings';
import { isRepeat } from './repeats';
import { afterTool, beforeTool } from './tool-calls';
import type { Visit } from './visit';

export function workingFolderOf(repository: Repository, event: AgentEvent): string {
  return pathInRepository(repository, event.cwd) ?? '';
}

function enterSession({ ledger, repository }: Workspace, event: AgentEvent): void {
  const { session: id, host: agent } = event;
  const folder = workingFolderOf(repository, event);
  openSession(ledger, { id, root: repository.root, folder, branch: currentBranch(repository), agent });
  if (event.happening.type === 'start') closeAbandonedSessions(ledger);
}

function onRulesLoaded(visit: Visit, written: string): void {
  const { repository } = visit.memory;
  recordHostRules(visit);
  const named = pathInRepository(repository, written);
  const path = named && resolveInside(repository.root, named);
  if (path && !visit.state.notes('loaded').includes(path)) recordRuleFiles(visit, [path]);
}

function dispatch(visit: Visit): string {
  const { happening } = visit.event;
  switch (happening.type) {
    case 'start':
      return onStart(visit, happening.source);
    case 'prompt':
      return onPrompt(visit, happening.text);
    case 'compacted':
      return onCompacted(visit);
    case 'subagent':
      return onSubagent(visit, happening.name);
    case 'before_tool':
    case 'after_tool': {
      const call = describeCall(visit.memory.repository, happening.input, visit.cwd);
      return (happening.type === 'before_tool' ? beforeTool : afterTool)(visit, happening, call);
    }
    case 'rules_loaded':
      onRulesLoaded(visit, happening.path);
      break;
    case 'compacting':
      onCompacting(visit, happening.trigger);
      break;
    case 'task_done':
      onWorkDone(visit, happening.type, happening.subject);
      break;
    case 'turn_end':
      onWorkDone(visit, happening.type, happening.message);
      break;
    case 'end':
      onEnd(visit, happening.reason);
  }
  return '';
}

/**
 * Records an event, and returns the text for the agent. It is one transaction, so hooks that run at
 * the same moment never send one fact twice.
 */
export function handleEvent(workspace: Workspace, memory: Memory, event: AgentEvent): string {
  const { ledger, repository } = workspace;
  const config = memory.config.for(event.host);
  const cwd = workingFolderOf(repository, event);
  applyRetentionIfDue(ledger, memory.config);
  return ledger.write(() => {
    const state = new AgentState(ledger, event.session, event.subagent);
    const visit = { event, ledger, memory, config, state, cwd };
    const isOver = event.happening.type === 'end' && findSession(ledger, event.session)?.status !== 'active';
    if (isOver) return '';
    enterSession(workspace, event);
    return isRepeat(visit) ? '' : dispatch(visit);
  });
}

/** While there is no index, a start is put off until the next prompt. Tool calls are lost: what is private is not known yet. */
export function postponeEvent(workspace: Workspace, event: AgentEvent): void {
  const { ledger } = workspace;
  const { session, subagent, happening } = event;
  const state = new AgentState(ledger, session, subagent);
  ledger.write(() => {
    enterSession(workspace, event);
    if (happening.type === 'compacted') state.forgetContext();
    if (happening.type !== 'prompt') return state.note('owed');
    titleSession(ledger, session, happening.text);
    if (!state.notes('boundary').includes(event.fingerprint))
      addEvent(ledger, { session, type: 'request', summary: happening.text });
    state.note('boundary', event.fingerprint);
  });
}
