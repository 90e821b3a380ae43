import { useIsFetching } from '@tanstack/react-query';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Pager } from '../ui/pager';
import { useAddress } from './address';

/** The part of a list that is asked for, as every list route takes it. */
export interface Slice {
  offset: number;
  limit: number;
}

export function usePage(limit = 50): Slice {
  const [read] = useAddress();
  return { offset: Math.max(0, Math.trunc(Number(read('offset'))) || 0), limit };
}

interface PagesProps {
  page: Slice;
  total: number;
  /** What the address holds about a row, which is of no use on another page. */
  clears?: string[];
}

export function Pages({ page, total, clears = [] }: PagesProps): ReactNode {
  const [, change] = useAddress();
  const cleared = Object.fromEntries(clears.map((name) => [name, '']));
  // A page empties when its last row is decided. While a list is being fetched, `total` may be that of another.
  const isPastEnd = useIsFetching() === 0 && page.offset > 0 && page.offset >= total;
  const toLastPage = useEffectEvent(() =>
    change({ offset: Math.max(0, Math.ceil(total / page.limit) - 1) * page.limit }, true),
  );
  useEffect(() => {
    if (isPastEnd) toLastPage();
  }, [isPastEnd]);
  return (
    <Pager offset={page.offset} size={page.limit} total={total} onChange={(offset) => change({ ...cleared, offset })} />
  );
}
