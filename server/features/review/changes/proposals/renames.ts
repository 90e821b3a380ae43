import { replacePaths } from '#memory/catalog/drift/rewrite';
import { pendingProposals, type Change, type Proposal, type ProposedChange } from '#memory/ledger/proposals';
import type { LedgerWrite } from '#memory/ledger/writes';
import type { Config } from '#memory/workspace/config';
import { keyOf, withFields } from '#memory/writer/fields';
import type { Database } from '#platform/sqlite';
import type { EntryFields } from '#shared/ctx';

// An edit that waits was written against the old path. Once that has been renamed in its entry, the edit would clash with
// the file, or write the dead path back. So it follows the rename too.

type Renames = NonNullable<Change['renames']>;

const NAMING_FIELDS = ['path', 'why', 'text', 'content', 'title', 'rationale', 'command'] as const;

export function withPathsRenamed(fields: EntryFields, renames: Renames): EntryFields {
  const follow = (text: string): string => replacePaths(text, new Map(renames));
  // Writing back a field that was redacted would destroy what it hides.
  const texts = NAMING_FIELDS.flatMap((name) => {
    const text = fields[name];
    return text === undefined || text.includes('[REDACTED') ? [] : [[name, follow(text)]];
  });
  const { scope, anchor } = fields;
  return withFields(fields, {
    ...Object.fromEntries(texts),
    scope: scope && { ...scope, paths: scope.paths.map(follow) },
    anchor: anchor && { ...anchor, path: follow(anchor.path) },
  });
}

/** The change that takes a followed rename back. */
export function reversed(change: Change): Change {
  const { section, key, before, after, renames = [] } = change;
  const isKeyedByPath = before?.path !== undefined && after !== null;
  return {
    section,
    key: isKeyedByPath ? keyOf(section, after) : key,
    before: after,
    after: before,
    renames: renames.map(([from, to]) => [to, from]),
  };
}

function isOfEntry(waiting: Change, { section, key, before }: Change): boolean {
  if (waiting.section !== section || !waiting.before) return false;
  // A rule's key is a hash of its words, and one change may be to a step of what the other changes.
  const [own = '', other = ''] = [waiting.before.content, before?.content];
  return section === 'rules' ? own !== '' && (own.includes(other) || other.includes(own)) : waiting.key === key;
}

function carried(waiting: ProposedChange, followed: Change): ProposedChange {
  const { section, rule, proposed } = waiting;
  const { renames = [] } = followed;
  if (waiting.state !== 'pending' || !isOfEntry(waiting, followed)) return waiting;
  const follow = (fields: EntryFields | null): EntryFields | null => fields && withPathsRenamed(fields, renames);
  const before = follow(waiting.before);
  const key = before?.path === undefined ? waiting.key : keyOf(section, before);
  const mark = rule?.mark && { ...rule.mark, content: replacePaths(rule.mark.content, new Map(renames)) };
  return {
    ...waiting,
    key,
    before,
    after: follow(waiting.after),
    rule: mark ? { ...rule, mark } : rule,
    proposed: proposed && { ...proposed, key, after: follow(proposed.after) },
  };
}

/** Brings the other proposals for the same file up to date with the renames among `changes`. */
export function carryOver(ledger: Database, config: Config, own: Proposal, changes: Change[]): LedgerWrite[] {
  const followed = changes.filter(({ renames = [] }) => renames.length > 0);
  const others = (followed.length > 0 ? pendingProposals(ledger, config) : []).filter(
    ({ id, ctx_path, worktree, resolves, reverts_to }) =>
      id !== own.id && ctx_path === own.ctx_path && worktree === own.worktree && !resolves && !reverts_to,
  );
  return others.flatMap(({ id, changes: waiting }): LedgerWrite[] => {
    // One that follows a rename itself is either done by this one, or disagrees with it.
    const next = JSON.stringify(waiting.map((each) => (each.renames ? each : followed.reduce(carried, each))));
    return next === JSON.stringify(waiting) ? [] : [{ table: 'proposals', id, row: { changes: next } }];
  });
}
