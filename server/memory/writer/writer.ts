import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { removeEmptyFolders } from '#platform/file-edits';
import { newId } from '#platform/ids';
import { findSecrets, redact, REDACTED, sanitize } from '#platform/secrets';
import { oneLine } from '#platform/text';
import { now } from '#platform/time';
import { textsIn, type DataMap } from '#platform/yaml/data';
import type { AuditEntry, Revision } from '#shared/history';
import { auditRow } from '../ledger/history';
import { followMoves } from '../ledger/moves';
import type { Change } from '../ledger/proposals';
import type { LedgerWrite } from '../ledger/writes';
import { isCtxPath } from '../sources/formats';
import type { Workspace } from '../workspace';
import type { Config } from '../workspace/config';
import { marksOf, nextVersion, withRecords } from './archive';
import { diffEntries, kindOf } from './change';
import { diffCtx, type CtxText } from './ctx-text';
import { describeEntry, withoutSecrets } from './fields';
import { commit, recover, type FileWrite } from './journal';
import { takeLease, type Lease } from './lock';
import { ruleRewritesIn, settingsAfter, type Rewrite } from './plan';
import { ruleWrites } from './rules/revision';
import type { Target } from './target';

/** The right to write, for as long as the work given to `withWriter` runs. */
export interface Writer {
  lease: Lease;
  config: Config;
}

export interface RevisionDraft {
  /** One `.ctx` in each checkout, or any number of rule files. The first is what the revision is about. */
  rewrites: [Rewrite, ...Rewrite[]];
  /** For an undo in rule files: the settings as they were, and the files that were not there. */
  settings?: FileWrite[];
  unmade?: Target[];
  type: 'update' | 'resolve' | 'undo';
  author: string;
  approvedBy: string;
  session?: string | null;
  reason: string | null;
  /** For the audit, when there is no reason. */
  title: string;
  unlock: boolean;
  proposal?: string;
  undoes?: string;
  /** Entries for `_conflicts`. */
  conflicts?: (DataMap & { id: string })[];
  /** What else the ledger must say if, and only if, the write lands. */
  records?: (revisionId: string) => LedgerWrite[];
}

export interface Written {
  id: string;
  version: number;
  auditId: string;
  /** The files that it wrote, history and settings included. */
  paths: string[];
}

const VERBS = { add: 'Added', update: 'Updated', remove: 'Removed' };

/** Runs `work` under the write lock. Read what it depends on inside, since the files may change while it waits. */
export async function withWriter<Result>(
  workspace: Workspace,
  work: (writer: Writer) => Result | Promise<Result>,
): Promise<Result> {
  const config = await workspace.config();
  const lease = await takeLease(workspace.ledger, workspace.repository, config.get('conflict_resolution.lock_timeout'));
  try {
    followMoves(lease.ledger, workspace.repository);
    recover(lease);
    return await work({ lease, config });
  } finally {
    lease.release();
    workspace.invalidate();
  }
}

export function refuseSecrets(texts: string[]): void {
  const kinds = new Set(texts.flatMap(findSecrets));
  if (kinds.size === 0) return;
  throw new CtxkitError('invalid', `The change holds what looks like a secret (${[...kinds].join(', ')}).`, {
    code: 'SECRET',
    hint: 'Say where the value is kept instead. Nothing was stored.',
  });
}

/** The text that `after` has and `before` does not. */
export function newTexts(before: CtxText, after: CtxText): string[] {
  const known = new Set(textsIn(before.data));
  return textsIn(after.data).filter((text) => !known.has(text));
}

/** A secret that a rule file has already may stay, but none may come in, not even by a move from a private file. */
export function refuseNewSecrets({ before, after }: Pick<Rewrite, 'before' | 'after'>): void {
  const count = ({ text }: CtxText): number => redact(text).split(REDACTED).length - text.split(REDACTED).length;
  if (count(after) > count(before)) refuseSecrets([after.text]);
}

export function refuseLocked(path: string, changes: Change[]): void {
  const locked = changes.find(({ before }) => before?.locked);
  if (!locked) return;
  throw new CtxkitError('conflict', `In ${path}, ${describeEntry(locked.section, locked.before)} is locked.`, {
    code: 'LOCKED',
    hint: 'A person can change it with --unlock.',
  });
}

function historyEntry(draft: RevisionDraft, id: string, version: number, changes: Revision['changes']): DataMap {
  const optional = {
    reason: draft.reason && oneLine(sanitize(draft.reason, 200)),
    proposal_id: draft.proposal,
    conflict_id: draft.conflicts?.[0]?.id,
    undoes: draft.undoes,
  };
  return {
    version,
    id,
    timestamp: now(),
    author: redact(draft.author),
    session_id: draft.session ?? null,
    ...Object.fromEntries(Object.entries(optional).flatMap(([key, value]) => (value ? [[key, value]] : []))),
    changes,
  };
}

function snapshotOf({ target, text }: FileWrite, id: string, version: number, entry: DataMap | null): LedgerWrite {
  return {
    table: 'snapshots',
    row: {
      revision_id: id,
      worktree: target.checkout.root,
      ctx_path: target.path,
      version,
      created_at: now(),
      text_before: redact(target.text),
      text_after: redact(text),
      is_new: Number(target.bytes === null),
      entry: entry && JSON.stringify(entry),
    },
  };
}

/** What a revision puts on the disk and in the ledger. */
interface Contents {
  version: number;
  writes: FileWrite[];
  records: LedgerWrite[];
  diff: string;
}

function ctxContents({ lease, config }: Writer, draft: RevisionDraft, id: string): Contents {
  const { rewrites } = draft;
  const { path } = rewrites[0].target;
  const changes = rewrites.flatMap(({ before, after }) => diffEntries(before, after));
  refuseSecrets(rewrites.flatMap(({ before, after }) => newTexts(before, after)));
  if (!draft.unlock) refuseLocked(path, changes);
  const version = Math.max(...rewrites.map(({ target, after }) => nextVersion(lease.ledger, target.checkout, after)));
  const summaries = changes.map((change): [string, Revision['changes'][number]] => {
    const summary = `${VERBS[kindOf(change)]} ${describeEntry(change.section, change.after ?? change.before)}`;
    return [`${change.section}/${change.key}`, { field: change.section, action: kindOf(change), summary }];
  });
  const inline = config.get('history.inline');
  const entry = {
    ...historyEntry(draft, id, version, [...new Map(summaries).values()]),
    ...(!inline && marksOf(changes)),
  };
  const conflicts = withoutSecrets(draft.conflicts ?? []);
  const writes = rewrites.map(({ target, after }) => withRecords(target, after, entry, conflicts, inline));
  const settings = rewrites.flatMap((rewrite) => settingsAfter(rewrite, draft.settings));
  const successions = (rewrites[0].moves ?? []).map((move): LedgerWrite => ({
    table: 'successors',
    row: { ...move, at: now() },
  }));
  const diff = rewrites.map(({ before, after }) => diffCtx(path, before.text, after.text)).find(Boolean) ?? '';
  return {
    version,
    writes: [...writes.flat(), ...settings],
    records: [...writes.flatMap(([own]) => (own ? snapshotOf(own, id, version, null) : [])), ...successions],
    diff: diff + settings.map(({ target, text }) => diffCtx(target.path, target.text, text)).join(''),
  };
}

function ruleContents({ lease }: Writer, draft: RevisionDraft, id: string): Contents {
  const rewrites = ruleRewritesIn(draft.rewrites);
  // An undo brings back only what the file had.
  if (draft.type !== 'undo') for (const rewrite of rewrites) refuseNewSecrets(rewrite);
  const { writes, summaries, successions } = ruleWrites(rewrites, draft.settings);
  const versions = new Map(
    rewrites.map(({ target, after }) => [target.path, nextVersion(lease.ledger, target.checkout, after)]),
  );
  const snapshots = writes.map((write) => {
    const [version = 0, changes] = [versions.get(write.target.path), summaries.get(write.target.path)];
    return snapshotOf(write, id, version, changes ? historyEntry(draft, id, version, changes) : null);
  });
  const diffs = writes.map(({ target, text }) => diffCtx(target.path, target.text, text));
  return {
    version: versions.get(draft.rewrites[0].target.path) ?? 0,
    writes: writes.filter(({ target, text }) => text !== target.text),
    records: [...snapshots, ...successions],
    diff: unique(diffs).join(''),
  };
}

function prepare(writer: Writer, draft: RevisionDraft): Pick<Contents, 'writes' | 'records'> & { written: Written } {
  const { path, bytes } = draft.rewrites[0].target;
  const id = newId('rev');
  const { version, writes, records, diff } = (isCtxPath(path) ? ctxContents : ruleContents)(writer, draft, id);
  const audit: AuditEntry = auditRow({
    undoes: draft.undoes ?? null,
    ctx_path: path,
    change_type: bytes === null && draft.type === 'update' ? 'create' : draft.type,
    diff_content: diff,
    initiated_by: draft.session ?? draft.author,
    approved_by: draft.approvedBy,
    reason: draft.reason ?? draft.title,
    session_id: draft.session ?? null,
    proposal_id: draft.proposal ?? null,
    conflict_id: draft.conflicts?.[0]?.id ?? null,
    revision_id: id,
  });
  return {
    writes,
    records: [...records, { table: 'audit', row: audit }, ...(draft.records?.(id) ?? [])],
    written: { id, version, auditId: audit.id, paths: unique(writes.map(({ target }) => target.path)) },
  };
}

/** Every change to memory ends here: secrets and locks are refused, and history, snapshot and audit are written. */
export function writeRevision(writer: Writer, draft: RevisionDraft): Written {
  const { writes, records, written } = prepare(writer, draft);
  commit(writer.lease, writes, records);
  // They are empty by now, so a crash before this loses nothing.
  for (const { absolute, checkout } of draft.unmade ?? []) {
    rmSync(absolute, { force: true });
    removeEmptyFolders(dirname(absolute), checkout.root);
  }
  return written;
}

/** All of these revisions land, or none. Each is drafted on the files as those before it leave them, and is told their ids. */
export function writeRevisions(
  writer: Writer,
  drafts: ((pending: FileWrite[], earlier: string[]) => RevisionDraft)[],
): void {
  const files = new Map<string, FileWrite>();
  const [records, ids]: [LedgerWrite[], string[]] = [[], []];
  for (const draft of drafts) {
    const pending = [...files.values()].map(({ target, text }) => ({ target: { ...target, text }, text }));
    const prepared = prepare(writer, { ...draft(pending, [...ids]), settings: pending });
    for (const write of prepared.writes) files.set(write.target.absolute, write);
    records.push(...prepared.records);
    ids.push(prepared.written.id);
  }
  commit(writer.lease, [...files.values()], records);
}
