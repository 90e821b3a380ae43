import { summarize, type Fact } from '#memory/fact';
import { isCtxPath } from '#memory/sources/formats';
import { shortHash } from '#platform/ids';
import { redact } from '#platform/secrets';
import type { DriftAction, DriftFinding, DriftReason } from '#shared/drift';

/** What a check saw. */
export interface Observation {
  reason: DriftReason;
  path: string | null;
  newPath?: string;
  details: string;
  /** Tells apart two findings of one kind about one file, such as two symbols. */
  name?: string;
  /** The path in the words of the fact, and for a rename the words to put in their place. */
  written?: string;
  rewritten?: string;
  /** The row of a tree that names it, as the file has it. */
  row?: string;
  /** Rows that are other facts stand under it. */
  hasRowsBelow?: boolean;
  withheld?: boolean;
  /** Git never had the file. */
  hasNoHistory?: boolean;
}

/** A finding, with the whole of its fact. */
export interface Finding extends Observation {
  id: string;
  source: string;
  line: number;
  entryId: string;
  /** Null for a dead ref. */
  fact: Fact | null;
  isDismissed?: true;
}

export function isBroken({ reason }: Observation): boolean {
  return reason !== 'file_modified' && reason !== 'expired';
}

export function findingAt(place: Pick<Finding, 'source' | 'line' | 'entryId' | 'fact'>, seen: Observation): Finding {
  const identity = [
    place.fact?.id ?? `${place.source}#${place.entryId}`,
    seen.reason,
    seen.path,
    seen.newPath,
    seen.name,
  ];
  return { ...place, ...seen, id: `drift_${shortHash(12, JSON.stringify(identity))}` };
}

export function findingOf(fact: Fact, seen: Observation): Finding {
  return findingAt({ source: fact.source, line: fact.line, entryId: fact.entryId, fact }, seen);
}

/** What the finding is about, as its fact words it. */
export function wordsOf({ written, name }: Observation): string {
  return written ?? name ?? '';
}

/** A line that describes the missing thing has no use without it. Any other says more, and is better reworded. */
function actionsOnRule(finding: Finding, { content }: Fact): DriftAction[] {
  const { rewritten, newPath, row, hasRowsBelow, written } = finding;
  const words = wordsOf(finding);
  const follow: DriftAction[] = rewritten === undefined ? [] : ['follow'];
  if (hasRowsBelow || !content.includes(words)) return [...follow, 'reword'];
  const opensWithIt = (line: string): boolean => line.replace(/^[`*[\s-]+/, '').startsWith(words);
  const [first = '', ...rest] = content.split('\n');
  const openings = [first, ...rest.filter((line) => /^\s*[-*] /.test(line))];
  const isAboutIt = row !== undefined || (written !== undefined && openings.some(opensWithIt));
  return isAboutIt && newPath === undefined ? ['retire', 'reword'] : [...follow, 'reword', 'retire'];
}

export function actionsFor(finding: Finding): DriftAction[] {
  const { reason, source, fact, newPath, withheld, written = '', isDismissed } = finding;
  if (isDismissed) return ['restore'];
  if (!isCtxPath(source) && fact) return [...actionsOnRule(finding, fact), 'dismiss', 'mute'];
  if (!isCtxPath(source)) return [newPath === undefined ? 'retire' : 'follow', 'dismiss'];
  if (newPath !== undefined) return ['follow', 'retire'];
  if (withheld || !fact) return ['retire'];
  const canVerify = fact.section !== 'summary' && fact.section !== 'commands';
  if (canVerify && /^(file_modified|expired|symbol_missing)$/.test(reason)) return ['verify', 'retire'];
  const isInScope = reason === 'file_deleted' && fact.section === 'contracts' && fact.globs.includes(written);
  return isInScope ? ['narrow', 'retire'] : ['retire', 'dismiss', 'mute'];
}

function adviceFor({ reason, source, line }: Finding): string | null {
  return reason === 'anchor_changed' ? `Correct the fact and its anchor at line ${line} of ${source}.` : null;
}

export function describeFinding(finding: Finding, head: string | null): DriftFinding {
  const { id, source, line, entryId, fact, reason, path, newPath, details } = finding;
  return {
    id,
    ctx_path: source,
    line,
    section: fact?.section ?? 'refs',
    entry_id: entryId,
    reason,
    broken: isBroken(finding),
    withheld: finding.withheld === true,
    path,
    new_path: newPath,
    details: redact(details),
    verified_at: fact?.verifiedAt ?? null,
    current_commit: head,
    fact: fact && summarize(fact),
    actions: actionsFor(finding),
    advice: adviceFor(finding),
    has_change: head !== null && path !== null && !finding.hasNoHistory,
  };
}
