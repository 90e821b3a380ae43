import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapNode } from '#shared/map';
import { shareUsed } from '../../domain/usage-stats';
import { Badge } from '../../ui/badge';
import { count, percent, plural } from '../../ui/format';

export interface Picking {
  isPicked: (node: MapNode) => boolean;
  pick: (node: MapNode) => void;
  /** Into a folder, or into the sections of a source. */
  zoom: (node: MapNode) => void;
}

export function describeUse(node: MapNode): string {
  if (node.facts === 0) return node.broken > 0 ? 'cannot be read' : 'no facts';
  if (node.served === 0) return 'not served';
  return shareUsed(node) === null ? 'cannot tell' : `${percent(shareUsed(node))} used`;
}

/** Greener with more use. It stays pale enough for text in either theme. */
export function shadeOf(node: MapNode): string | undefined {
  const share = shareUsed(node);
  if (share === null) return node.served === 0 ? undefined : 'var(--color-hover)';
  const strength = share === 0 ? 0 : 8 + Math.round(50 * Math.sqrt(share));
  return `color-mix(in srgb, var(--color-heat) ${strength}%, var(--color-hover))`;
}

export function NodeMarks({ node: { stale, conflicts, broken } }: { node: MapNode }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {broken > 0 && <Badge tone="bad">{count(broken)} unreadable</Badge>}
      {stale > 0 && (
        <Badge tone="warn" icon={<TriangleAlert />}>
          {count(stale)} drifted
        </Badge>
      )}
      {conflicts > 0 && <Badge tone="bad">{plural(conflicts, 'conflict')}</Badge>}
    </span>
  );
}
