import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapNode } from '#shared/map';
import { Badge } from '../../ui/badge';
import { count, percent, plural } from '../../ui/format';

export interface Picking {
  isPicked: (node: MapNode) => boolean;
  pick: (node: MapNode) => void;
  /** Into a folder, or into the sections of a source. */
  zoom: (node: MapNode) => void;
}

export function describeUse({ served, used, facts, broken }: MapNode): string {
  if (facts === 0) return broken > 0 ? 'cannot be read' : 'no facts';
  return served === 0 ? 'not served' : `${percent(used / served)} used`;
}

/** Greener with more use. It stays pale enough for text in either theme. */
export function shadeOf({ served, used }: MapNode): string | undefined {
  const strength = 8 + Math.round(50 * Math.sqrt(used / Math.max(1, served)));
  return served === 0 ? undefined : `color-mix(in srgb, var(--color-heat) ${strength}%, var(--color-hover))`;
}

export function NodeMarks({ node: { stale, conflicts, broken } }: { node: MapNode }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {broken > 0 && <Badge tone="bad">{count(broken)} broken</Badge>}
      {stale > 0 && (
        <Badge tone="warn" icon={<TriangleAlert />}>
          {count(stale)} stale
        </Badge>
      )}
      {conflicts > 0 && <Badge tone="bad">{plural(conflicts, 'conflict')}</Badge>}
    </span>
  );
}
