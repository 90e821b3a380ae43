import { Braces, Check, Pencil, Play, SquareCheck, ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServedFact } from '#shared/receipts';
import type { EvidenceKind } from '#shared/vocabulary';
import { Badge } from '../ui/badge';
import { STATUSES } from './rules';

const KINDS: Record<EvidenceKind, { label: string; icon: ReactNode }> = {
  cited: { label: 'Cited', icon: <Check /> },
  edited: { label: 'File edited', icon: <Pencil /> },
  ran: { label: 'Command ran', icon: <Play /> },
  wrote: { label: 'Code written', icon: <Braces /> },
  followed: { label: 'Followed', icon: <Check /> },
  touched: { label: 'Item touched', icon: <SquareCheck /> },
};

export const USE_LEVELS = {
  cited: { label: 'Followed or cited', colour: 'bg-good-solid' },
  acted: { label: 'Came up', colour: 'bg-good-light' },
  none: { label: 'No evidence', colour: 'bg-idle' },
  untold: { label: 'Cannot tell', colour: 'bg-faint' },
};

type Use = Pick<ServedFact, 'evidence' | 'leaves_trace' | 'verdict'>;

export function levelOf({ evidence, leaves_trace }: Use): keyof typeof USE_LEVELS {
  if (evidence.length === 0) return leaves_trace ? 'none' : 'untold';
  return evidence.some(({ kind }) => kind === 'cited' || kind === 'followed') ? 'cited' : 'acted';
}

export function KindBadge({ kind, detail }: { kind: EvidenceKind; detail?: string }): ReactNode {
  return (
    <Badge tone="good" icon={KINDS[kind].icon} title={detail}>
      {KINDS[kind].label}
    </Badge>
  );
}

export function EvidenceBadges({ use }: { use: Use }): ReactNode {
  const { evidence, verdict } = use;
  return (
    <span className="flex flex-wrap content-start gap-1">
      {levelOf(use) === 'untold' && <Badge title={STATUSES.cannot_tell.meaning}>Cannot tell</Badge>}
      {levelOf(use) === 'none' && (
        <Badge title="Nothing showed that it was used. It may still have helped.">No evidence</Badge>
      )}
      {evidence.map(({ kind, detail }) => (
        <KindBadge key={kind} kind={kind} detail={detail} />
      ))}
      {verdict === 'helpful' && (
        <Badge tone="accent" icon={<ThumbsUp />}>
          Helpful
        </Badge>
      )}
      {verdict === 'harmful' && (
        <Badge tone="bad" icon={<ThumbsDown />}>
          Harmful
        </Badge>
      )}
    </span>
  );
}
