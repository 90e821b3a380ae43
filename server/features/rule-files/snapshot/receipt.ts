import { basename } from 'node:path';
import type { Ranked } from '#features/packs/ranking/ranked';
import { factsQuotedIn, recordText } from '#features/packs/record-text';
import { unscored } from '#features/packs/selection';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { isPrivatePath } from '#memory/private-files';
import type { Workspace } from '#memory/workspace';
import { countTokens } from '#platform/tokens';
import type { ContextReceipt } from '#shared/packs';
import type { OutlineEntry, SnapshotResult } from '#shared/snapshot';
import type { ReasonCode } from '#shared/vocabulary';

const WITHHELD = '[withheld by an ignore policy]';
const CHANGE_LINE = /^- `.. (.+)`$/;

function reasonFor({ reasons }: OutlineEntry): ReasonCode {
  if (reasons.includes('path_match')) return 'FILE_MATCH';
  return reasons.includes('focus_match') ? 'TEXT_MATCH' : 'SCOPE_MATCH';
}

/** The facts of AGENTS.md that were delivered whole. */
function deliveredFacts(memory: Memory, { document, outline }: SnapshotResult): Ranked[] {
  if (!document.sources.some(({ kind }) => kind === 'agents')) return [];
  const quoted = new Set(factsQuotedIn(memory, 'AGENTS.md', document.context).map(({ id }) => id));
  return factsWith(memory.catalog, 'source', ['AGENTS.md']).flatMap((fact) => {
    const section = outline.find(({ line, last_line }) => line <= fact.line && fact.line <= last_line);
    const isWhole = section?.outcome === 'loaded' || (section?.outcome === 'cut' && quoted.has(fact.id));
    return isWhole ? unscored(fact, reasonFor(section), { scope: fact.folder }) : [];
  });
}

/** The Markdown, without what an ignore policy keeps out of the ledger. */
function textToKeep({ survey }: Memory, { document }: SnapshotResult): string {
  const isPrivate = (path: string): boolean => path !== '' && isPrivatePath(survey, path.replace(/\/$/, ''));
  if (document.sources.some(({ path }) => isPrivate(basename(path)))) return `${WITHHELD}\n`;
  const namesPrivate = (line: string): boolean =>
    (CHANGE_LINE.exec(line)?.[1]?.split(' -> ') ?? [line]).some(isPrivate);
  return document.context
    .split('\n')
    .map((line) => (namesPrivate(line) ? WITHHELD : line))
    .join('\n');
}

/** Like the snapshot, its receipt holds neither the focus nor the path. */
export async function recordSnapshot(
  workspace: Workspace,
  snapshot: SnapshotResult,
  session: string,
  via: string,
): Promise<ContextReceipt> {
  const memory = await workspace.memory();
  const loaded = {
    text: textToKeep(memory, snapshot),
    tokens: countTokens(snapshot.text),
    facts: deliveredFacts(memory, snapshot),
    warnings: snapshot.document.warnings,
  };
  const occasion = { request: 'Repository snapshot', cwd: '', files: [], session, agent: undefined, via };
  return recordText(workspace, memory, loaded, occasion);
}
