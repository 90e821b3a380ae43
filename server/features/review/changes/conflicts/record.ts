import type { Conflict, Dispute } from '#memory/ledger/conflicts';
import { wordingOf } from '#memory/writer/fields';
import { sanitize } from '#platform/secrets';
import { now } from '#platform/time';
import type { DataMap } from '#platform/yaml/data';
import type { Resolution, Share, Strategy } from '#shared/conflicts';
import { valueText } from '../value-text';

const MOST_RESULT_CHARACTERS = 2000;

export function resolutionOf(strategy: Strategy, result: string, by: string): Resolution {
  return { strategy, result: sanitize(result, MOST_RESULT_CHARACTERS), resolved_by: by, resolved_at: now() };
}

function wishOf(dispute: Dispute, index: number): string {
  const side = dispute.sides[index];
  if (side?.removed) return 'remove it';
  const texts = dispute.contests.map(({ field, values }) => [field, valueText(values[index]) ?? '(none)']);
  if (texts.length === 0 && dispute.kind === 'entry' && side?.value) return wordingOf(dispute.section, side.value);
  return texts.map(([field, text]) => (texts.length > 1 ? `${field}: ${text}` : text)).join('\n');
}

/** The entry for `_conflicts`. It keeps what every side wanted, so that the loser is not lost. */
export function conflictEntry(
  { id, detected_at, dispute }: Pick<Conflict, 'id' | 'detected_at' | 'dispute'>,
  { resolved_at, ...resolution }: Resolution,
): DataMap & { id: string } {
  return {
    id,
    status: 'resolved',
    detected_at,
    resolved_at,
    field: dispute.section ?? 'file',
    key: dispute.key,
    agents: dispute.sides.map(({ session_id, author }, index) => ({
      session_id,
      author,
      proposed: wishOf(dispute, index),
    })),
    resolution,
  };
}

export function resolvedColumns(
  resolution: Resolution,
  revision: string | null,
  shares?: Record<string, Share>,
  earlier?: string[],
): Record<string, string> {
  return {
    status: 'resolved',
    resolved_at: resolution.resolved_at,
    resolution: JSON.stringify({ ...resolution, revision_id: revision, shares, earlier }),
  };
}
