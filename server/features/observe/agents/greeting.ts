import { joinPhrases, uncounted, type Phrase } from '#features/packs/render';
import type { Host } from '#hosts/host';
import { shellWord } from '#platform/text';
import type { Asked } from '#shared/receipts';

export const HOW_TO_CITE: Phrase = {
  text: 'ctxkit adds notes about this repository as work goes on. Naming the [f-…] id of a note in the final message records that it helped.\n',
  tokens: 32,
};
export const PROPOSE_BY_COMMAND: Phrase = {
  text: 'A lasting discovery, or with --replaces "OLD WORDS" a correction to a rule, can be proposed for the team to review with: ctxkit remember "TEXT" --session',
  tokens: 38,
};
export const PROPOSE_BY_TOOL: Phrase = {
  text: 'A lasting discovery, or a correction to a rule, can be proposed for the team to review with the MCP tool ctxkit.propose_update, giving this session_id:',
  tokens: 34,
};

/** How to cite a fact, and for a main agent how to propose one. It goes with the first facts, since it is about them. */
export function greeting(host: Host | undefined, session: string, greets: Asked['greets']): Phrase[] {
  if (!host || !greets) return [];
  if (greets === 'subagent') return [HOW_TO_CITE];
  const proposing = host.isSandboxed
    ? [PROPOSE_BY_TOOL, uncounted(` ${session}\n`)]
    : [PROPOSE_BY_COMMAND, uncounted(` ${shellWord(session)}\n`)];
  return [HOW_TO_CITE, joinPhrases(proposing)];
}
