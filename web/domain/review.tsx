import { useState, type ReactNode } from 'react';
import type { ReviewCounts } from '#shared/proposals';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { count } from '../ui/format';
import { Notice } from '../ui/states';

export function useReviewCounts(): ReviewCounts {
  return useApi(['review-counts'], (api) => api.review.counts.$get()).data ?? { proposals: 0, conflicts: 0 };
}

export function ProposalCount(): ReactNode {
  const { proposals } = useReviewCounts();
  return proposals > 0 && <Badge>{count(proposals)}</Badge>;
}

export function ConflictCount(): ReactNode {
  const { conflicts } = useReviewCounts();
  return conflicts > 0 && <Badge tone="bad">{count(conflicts)}</Badge>;
}

export function useDriftTotal(): number {
  return useApi(['drift-counts'], (api) => api.drift.counts.$get()).data?.total ?? 0;
}

export function DriftCount(): ReactNode {
  const total = useDriftTotal();
  return total > 0 && <Badge>{count(total)}</Badge>;
}

interface Held<Item> {
  shown: Item;
  isOutdated: boolean;
  /** Says that it has changed, and offers the new version. Nothing until then. */
  notice: ReactNode;
}

/** Holds an open item at the version that the reviewer is reading: a live update must not change what they approve. */
export function useHeldVersion<Item extends { version: string }>(
  latest: Item,
  isOpen: (item: Item) => boolean,
): Held<Item> {
  const [held, setHeld] = useState(latest);
  const isOutdated = isOpen(latest) && isOpen(held) && held.version !== latest.version;
  if (!isOutdated && held !== latest) setHeld(latest);
  const notice = isOutdated && (
    <Notice tone="warn">
      <div role="alert" className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        This changed while you were reading it.
        <Button className="text-ink" onClick={() => setHeld(latest)}>
          Show the new version
        </Button>
      </div>
    </Notice>
  );
  return { shown: isOutdated ? held : latest, isOutdated, notice };
}
