import { CtxkitError } from '#platform/errors';
import { newId, shortHash } from '#platform/ids';
import { fromStored, whereGiven, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { Data } from '#platform/yaml/data';
import type { Resolution, Share } from '#shared/conflicts';
import type { ChangeSection, EntryFields } from '#shared/ctx';
import type { Opposition } from '#shared/neighbours';
import type { Change, Provenance } from './proposals';

export interface Side extends Provenance {
  id: string;
  proposal_id: string | null;
  author: string;
  title: string;
  reason?: string | null;
  value: EntryFields | null;
  removed: boolean;
}

/** One value that the sides do not all leave as it was. Null where there is none. */
export interface Contest {
  field: string;
  base: Data;
  /** In the order of the sides. */
  values: Data[];
}

interface Common {
  path: string;
  sides: Side[];
  contests: Contest[];
}

export interface EntryDispute extends Common {
  kind: 'entry';
  section: ChangeSection;
  key: string;
  base: EntryFields | null;
  rule?: Change['rule'];
}

export interface GitDispute extends Common {
  kind: 'git';
  section: string | null;
  key: string | null;
  base: null;
  worktree: string;
  /** What merging by entry brings in. */
  diff: string;
  locked: boolean;
  /** Changes when git's stages or the working file do. */
  digest: string;
}

/** A fact's words, or those that a change would write, and the work that they apply to. */
export interface Statement {
  path: string;
  section: ChangeSection;
  key: string;
  text: string;
  context: string;
  folder: string;
  globs: string[];
}

export interface OppositeSide extends Side {
  statement: Statement;
  opposition: Opposition;
  /** The words by which it contradicts the last side. */
  words: string;
}

/** A proposed change, the last side, that contradicts facts or earlier proposals about other entries. */
export interface OppositeDispute extends Common {
  kind: 'opposite';
  section: ChangeSection;
  key: string;
  base: null;
  sides: OppositeSide[];
}

/** A conflict as a value: its base and every side. */
export type Dispute = EntryDispute | GitDispute | OppositeDispute;

interface StoredResolution extends Resolution {
  revision_id: string | null;
  shares?: Record<string, Share>;
  /** What it wrote to other files before that revision. They are undone together. */
  earlier?: string[];
}

export interface Conflict {
  id: string;
  status: 'active' | 'resolved';
  detected_at: string;
  dispute: Dispute;
  resolution: StoredResolution | null;
}

type Row = Omit<Conflict, 'dispute' | 'resolution'> & { dispute: string; resolution: string | null };

function selectConflicts(ledger: Database, clauses: string, ...values: (string | number)[]): Conflict[] {
  return ledger
    .all<Row>(`SELECT id, status, detected_at, dispute, resolution FROM conflicts ${clauses}`, ...values)
    .map((row) => ({
      ...row,
      dispute: fromStored<Dispute>(row.dispute),
      resolution: row.resolution === null ? null : fromStored<Conflict['resolution']>(row.resolution),
    }));
}

/** As the last change to the queue stored them. */
export function activeConflicts(ledger: Database, source: 'queue' | 'git'): Conflict[] {
  const clauses = "WHERE status = 'active' AND (dispute ->> 'kind' = 'git') = ? ORDER BY rowid";
  return selectConflicts(ledger, clauses, Number(source === 'git'));
}

/** The latest first. */
export function resolvedConflicts(
  ledger: Database,
  path: string | undefined,
  limit: number,
): { conflicts: Conflict[]; total: number } {
  const [where, ...values] = whereGiven([['ctx_path = ?', path]], ["status = 'resolved'"]);
  const conflicts = selectConflicts(ledger, `${where} ORDER BY detected_at DESC, rowid DESC LIMIT ?`, ...values, limit);
  return { conflicts, total: ledger.number(`SELECT count(*) FROM conflicts ${where}`, ...values) };
}

export function findConflict(ledger: Database, id: string): Conflict | undefined {
  return selectConflicts(ledger, 'WHERE id = ?', id)[0];
}

export function conflictResolvedBy(ledger: Database, revision: string): Conflict | undefined {
  return selectConflicts(ledger, "WHERE resolution ->> 'revision_id' = ?", revision)[0];
}

export function requireConflict(conflict: Conflict | undefined, id: string): Conflict {
  if (conflict) return conflict;
  throw new CtxkitError('not_found', `There is no conflict ${id}.`, {
    hint: '`ctxkit conflicts list` lists them. One ends by itself when its sides stop disagreeing, or a teammate resolves it.',
  });
}

export function isParty({ dispute }: Conflict, proposal: string): boolean {
  return dispute.sides.some(({ proposal_id }) => proposal_id === proposal);
}

export function conflictsOfProposal(ledger: Database, id: string): Conflict[] {
  return activeConflicts(ledger, 'queue').filter((conflict) => isParty(conflict, id));
}

export function isAbout({ dispute }: Conflict, { section, key, after }: Change): boolean {
  if (dispute.kind !== 'opposite') return dispute.section === section && dispute.key === key;
  // It is the words that contradict, so a change that a reviewer has reworded is no longer in it.
  return dispute.sides.some(
    ({ proposal_id, statement }) =>
      proposal_id !== null &&
      statement.section === section &&
      statement.key === key &&
      Object.values(after ?? {}).includes(statement.text),
  );
}

/** A conflict keeps its id for as long as its subject stays in dispute. */
export function subjectOf(dispute: Dispute): string {
  if (dispute.kind === 'opposite')
    return JSON.stringify([dispute.path, dispute.section, dispute.key, dispute.sides.at(-1)?.id]);
  return JSON.stringify(
    dispute.kind === 'git' ? [dispute.path, dispute.worktree] : [dispute.path, dispute.section, dispute.key],
  );
}

/** Why a side wants its text is no part of what is decided. */
export function versionOfDispute(dispute: Dispute): string {
  return shortHash(
    16,
    JSON.stringify({ ...dispute, sides: dispute.sides.map(({ reason: _reason, ...side }) => side) }),
  );
}

export function newConflictRow(
  dispute: Dispute,
): Record<'id' | 'subject' | 'ctx_path' | 'status' | 'detected_at' | 'dispute', string> {
  return {
    id: newId('conflict'),
    subject: subjectOf(dispute),
    ctx_path: dispute.path,
    status: 'active',
    detected_at: now(),
    dispute: JSON.stringify(dispute),
  };
}

/** A dispute that is not stored yet gets the id that it will be stored under, so that reading it needs no write. */
export function conflictFor(ledger: Database, dispute: Dispute): Conflict {
  const subject = subjectOf(dispute);
  const earlier = selectConflicts(ledger, 'WHERE subject = ? ORDER BY id', subject);
  const stored = earlier.find(({ status }) => status === 'active');
  if (stored) return { ...stored, dispute };
  const parties = dispute.sides.map(({ proposal_id, worktree }) => proposal_id ?? worktree);
  const id = `conflict_${shortHash(16, subject, ...parties, ...earlier.map((conflict) => conflict.id))}`;
  return { id, status: 'active', detected_at: now(), dispute, resolution: null };
}

/** Makes `current` the active ones in place of `stored`. It writes only what differs, since every write wakes the dashboard. */
export function saveConflicts(ledger: Database, stored: Conflict[], current: Conflict[]): void {
  for (const { id } of stored)
    if (!current.some((each) => each.id === id)) ledger.run('DELETE FROM conflicts WHERE id = ?', id);
  for (const { id, dispute } of current) {
    const [known, json] = [stored.find((each) => each.id === id), JSON.stringify(dispute)];
    if (!known) ledger.insert('conflicts', { ...newConflictRow(dispute), id });
    else if (JSON.stringify(known.dispute) !== json)
      ledger.run('UPDATE conflicts SET dispute = ? WHERE id = ?', json, id);
  }
}
