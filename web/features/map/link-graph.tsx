import type { ReactNode } from 'react';
import type { MapLinks, MapNode } from '#shared/map';
import { useApi } from '../../api/queries';
import { Loaded } from '../../domain/page';
import { usePeriod } from '../../domain/period';
import { classes } from '../../ui/classes';
import { plural } from '../../ui/format';
import { describeUse, shadeOf, type Picking } from './nodes';

const NODE = { width: 200, height: 44 };
const STEP = { x: 280, y: 54 };

interface Point {
  x: number;
  y: number;
}

/** A column for each generation, and a row for each leaf. A parent stands beside its first child. */
function place(nodes: MapNode[]): Map<string, Point> {
  const ids = new Set(nodes.map(({ id }) => id));
  const points = new Map<string, Point>();
  let row = 0;
  const visit = (node: MapNode, column: number): void => {
    points.set(node.id, { x: column * STEP.x, y: row * STEP.y });
    const children = nodes.filter(({ id, parent }) => parent === node.id && !points.has(id));
    if (children.length === 0) row++;
    for (const child of children) visit(child, column + 1);
  };
  for (const node of nodes) if (node.parent === null || !ids.has(node.parent)) visit(node, 0);
  return points;
}

function curve(from: Point, to: Point, kind: MapLinks['links'][number]['kind']): string {
  const [fromY, toY, end] = [from.y + NODE.height / 2, to.y + NODE.height / 2, to.x + NODE.width];
  if (kind === 'inherits') return `M${from.x} ${fromY}C${from.x - 45} ${fromY} ${end + 45} ${toY} ${end} ${toY}`;
  const start = from.x + NODE.width;
  return `M${start} ${fromY}C${start + 70} ${fromY} ${end + 70} ${toY} ${end + 3} ${toY}`;
}

function Graph({ graph: { nodes, links, omitted }, picking }: { graph: MapLinks; picking: Picking }): ReactNode {
  const points = place(nodes);
  const all = [...points.values()];
  const size = {
    width: Math.max(0, ...all.map(({ x }) => x)) + STEP.x,
    height: Math.max(0, ...all.map(({ y }) => y)) + NODE.height,
  };
  const describeLinks = ({ id }: MapNode): string =>
    links
      .filter(({ from }) => from === id)
      .map(({ to, kind }) => `${kind === 'ref' ? 'Refers to' : 'Inherits from'} ${to}.`)
      .join(' ');
  return (
    <div className="overflow-x-auto p-4">
      <div className="relative" style={size}>
        <svg aria-hidden {...size} className="absolute fill-none">
          <marker id="arrow" markerWidth="6" markerHeight="6" refX="5" refY="3" orient="auto">
            <path d="M0 0L6 3L0 6z" className="fill-accent" />
          </marker>
          {links.map(({ from, to, kind }) => {
            const [start, end] = [points.get(from), points.get(to)];
            const look =
              kind === 'ref'
                ? { className: 'stroke-accent', strokeDasharray: '4 3', markerEnd: 'url(#arrow)' }
                : { className: 'stroke-idle' };
            return (
              start &&
              end && <path key={`${from} ${to} ${kind}`} d={curve(start, end, kind)} strokeWidth={1.5} {...look} />
            );
          })}
        </svg>
        {nodes.map((node) => (
          <button
            key={node.id}
            data-row
            type="button"
            title={`${node.path}. ${describeLinks(node)}`}
            aria-current={picking.isPicked(node)}
            onClick={() => picking.pick(node)}
            style={{ ...NODE, left: points.get(node.id)?.x, top: points.get(node.id)?.y, background: shadeOf(node) }}
            className={classes(
              'ring-accent absolute rounded-lg border px-2.5 text-left text-xs aria-[current=true]:ring-2',
              node.served === 0 && 'bg-page',
            )}
          >
            {/* Cut at the start: the end of a path says the most. */}
            <span dir="rtl" className="block truncate font-mono font-semibold">
              <bdi dir="ltr">{node.path}</bdi>
            </span>
            {plural(node.facts, 'fact')} · {describeUse(node)}
          </button>
        ))}
      </div>
      {omitted > 0 && (
        <p className="text-muted pt-3">{plural(omitted, 'more source')} not drawn. Zoom in on a folder to see them.</p>
      )}
    </div>
  );
}

export function LinkGraph({ folder, picking }: { folder: string; picking: Picking }): ReactNode {
  const asked = { folder, ...usePeriod() };
  const query = useApi(['map-links', asked], (api) => api.map.links.$get({ query: asked }));
  return <Loaded query={query}>{(graph) => <Graph graph={graph} picking={picking} />}</Loaded>;
}
