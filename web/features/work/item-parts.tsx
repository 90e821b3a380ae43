import type { ReactNode } from 'react';
import type { ListedItem } from '#shared/work-board';
import type { Phase } from '#shared/work-vocabulary';
import { useAddress } from '../../domain/address';
import { Badge, type Tone } from '../../ui/badge';
import { classes } from '../../ui/classes';
import { TEXT_LINK } from '../../ui/link-styles';

const TONES: Record<Phase, Tone> = {
  in_progress: 'accent',
  open: 'neutral',
  blocked: 'bad',
  draft: 'neutral',
  closed: 'good',
};

/** Its status in the tracker's own word, and whether another item blocks it when that word does not say so. */
export function Standing({ item: { status, phase, waits_for } }: { item: ListedItem }): ReactNode {
  return (
    <>
      <Badge tone={TONES[phase]}>{status.replaceAll('_', ' ')}</Badge>{' '}
      {phase !== 'blocked' && waits_for.length > 0 && <Badge tone={TONES.blocked}>blocked</Badge>}
    </>
  );
}

export function useOpenItem(): (id: string) => void {
  const [, change] = useAddress();
  return (id) => change({ item: id, tab: '', changes: 0 });
}

export function ItemLink({ id }: { id: string }): ReactNode {
  const open = useOpenItem();
  return (
    <button type="button" onClick={() => open(id)} className={classes(TEXT_LINK, 'font-mono text-xs/6 wrap-anywhere')}>
      {id}
    </button>
  );
}
