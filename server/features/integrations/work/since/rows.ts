import type { Board } from '#features/packs/work-items/board';
import { excerptOf } from '#memory/trackers/events';
import { bitsOf, eventNumbered } from '#memory/trackers/history';
import { identityOf } from '#memory/trackers/recognize';
import { shortHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { clip } from '#platform/text';
import { WORK_LIMITS } from '#shared/limits/work';
import type { WorkItem } from '#shared/work';
import type { WorkChange } from '#shared/work-changes';
import { isClaimedBy, isSuperseded, type Entry } from './ranking';

type Said = Omit<WorkChange, 'priority'>;

function withItem(item: WorkItem | undefined, said: Said): WorkChange {
  const { key, id, op, ts, author, kinds, fields, text, excerpt_omitted_chars: lost, superseded, blocked } = said;
  const [title, cut] = excerptOf(item?.title ?? said.title, WORK_LIMITS.titleCharacters);
  const [priority, excerpt_omitted_chars] = [item?.priority ?? null, lost + cut];
  return { key, id, op, ts, author, kinds, title, priority, fields, text, excerpt_omitted_chars, superseded, blocked };
}

function ownClaim({ graph }: Board, id: string, item: WorkItem | undefined, author: string | undefined): Said {
  const waitsFor = item ? graph.waitsFor(item) : [];
  const parts = [`status ${item?.status ?? 'deleted'}`, waitsFor.length > 0 && `waits for ${waitsFor.join(', ')}`];
  const all = [...parts, item?.blocked_reason].filter(Boolean).join('; ');
  const [text, excerpt_omitted_chars] = excerptOf(all, WORK_LIMITS.transitionCharacters);
  return {
    key: shortHash(16, 'own_claim', id),
    id,
    op: 'own_claim',
    ts: item?.updated_at ?? null,
    author: author ?? null,
    kinds: ['own_claim'],
    title: '',
    fields: [],
    text,
    excerpt_omitted_chars,
    superseded: !isClaimedBy(item, author) || undefined,
    blocked: (item && (graph.isBlocked(item) || item.blocked_reason !== null)) || undefined,
  };
}

/** Words a row as things stand now, so that text which has been redacted since it was ranked is not served. */
export function rowOf(cache: Database, board: Board, entry: Entry, author?: string): WorkChange {
  const { tracker, graph } = board;
  if (typeof entry === 'number') {
    const event = eventNumbered(cache, entry);
    const item = tracker.items.get(event.id);
    const superseded = isSuperseded(board, item, bitsOf(event.kinds)) || undefined;
    return withItem(item, { ...event, key: shortHash(16, identityOf(event), String(entry)), superseded });
  }
  const [number, id, op] = entry;
  const item = tracker.items.get(id);
  if (op === 'own_claim') return withItem(item, ownClaim(board, id, item, author));
  const cause = eventNumbered(cache, number);
  const stands = item && item.phase !== 'closed' && graph.waitsFor(item).length > 0 === (op === 'blocked');
  const happened =
    op === 'blocked' ? 'was reopened, and this waits for it' : 'was closed, and this waits for no other item';
  return withItem(item, {
    ...cause,
    key: shortHash(16, identityOf(cause), String(number), id),
    id,
    op,
    kinds: [op],
    title: '',
    fields: [],
    text: clip(`${cause.id} ${happened}`, WORK_LIMITS.transitionCharacters),
    excerpt_omitted_chars: 0,
    superseded: !stands || undefined,
  });
}
