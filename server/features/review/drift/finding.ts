import { summarize, type Fact } from '#memory/fact';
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

export function isEditable(source: string): boolean {
  return source.endsWith('.ctx');
}

export function actionsFor({ reason, source, fact, newPath, withheld }: Finding): DriftAction[] {
  if (!isEditable(source)) return fact ? ['mute'] : [];
  if (newPath !== undefined) return ['follow', 'retire'];
  const canVerify = fact !== null && fact.section !== 'summary' && fact.section !== 'commands';
  if (canVerify && /^(file_modified|expired|symbol_missing)$/.test(reason)) return ['verify', 'retire'];
  return withheld || !fact ? ['retire'] : ['retire', 'mute'];
}

function adviceFor(finding: Finding): string | null {
  const { reason, source, line, path, newPath } = finding;
  const place = `line ${line} of ${source}`;
  if (reason === 'anchor_changed') return `Correct the fact and its anchor at ${place}.`;
  if (isEditable(source)) return null;
  return newPath === undefined ? `Correct or remove ${place}.` : `Replace ${path} with ${newPath} at ${place}.`;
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
