import { finishPack, type DraftOptions } from '#features/packs/build-pack';
import { NO_RECEIPT } from '#features/packs/render';
import { selectStanding } from '#features/packs/selection';
import type { Memory } from '#memory/catalog/refresh';
import { AgentState } from '#memory/ledger/agent-state';
import type { Workspace } from '#memory/workspace';
import { draftForHost } from './deliver';
import type { Entry } from './entry';
import { selectInTurn } from './follow-up';
import { configuredHost } from './live-host';

/** A ledger that cannot be written can often still be read. */
function holdingsIfKnown(workspace: Workspace, { session, subagent }: Entry): DraftOptions['withheld'] {
  try {
    return new AgentState(workspace.ledger, session, subagent).holdings();
  } catch {
    return undefined;
  }
}

/** Facts for a start or a prompt while the ledger cannot be written. A tool call gets none: it would get them every time. */
export function textWithoutReceipt(workspace: Workspace, memory: Memory, entry: Entry): string {
  const [config, cwd] = [memory.config.for(entry.agent ?? undefined), entry.folder];
  if (!config.get('hooks.serve') || (entry.type === 'compacted' && entry.isUnheard)) return '';
  const host = configuredHost(entry, () => cwd);
  if (entry.type === 'start' && host?.losesStartContext) return '';
  const selection =
    entry.type === 'prompt'
      ? selectInTurn({ memory, config, host, cwd, loaded: [] }, entry.text)
      : selectStanding(memory, cwd, config);
  const withheld = entry.type === 'compacted' ? undefined : holdingsIfKnown(workspace, entry);
  return finishPack(draftForHost(memory, host, selection, { config, idsInSession: [], withheld }), NO_RECEIPT).text;
}
