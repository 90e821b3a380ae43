import type { ReactNode } from 'react';
import { WORK_LIMITS } from '#shared/limits/work';
import type { ItemDetail, ListedItem } from '#shared/work-board';
import type { Role } from '#shared/work-vocabulary';
import { useAddress } from '../../domain/address';
import { Card, CardBody } from '../../ui/card';
import { classes } from '../../ui/classes';
import { Select, type Choice } from '../../ui/fields';
import { plural } from '../../ui/format';
import { layOut, type Cell } from './graph-layout';
import { Standing, useOpenItem } from './item-parts';

const NODE = { width: 208, height: 92 };
const STEP = { x: 252, y: 114 };
const DEPTHS = Array.from({ length: WORK_LIMITS.neighborhoodDepth }, (_, index): Choice => [
  `${index + 1}`,
  plural(index + 1, 'hop'),
]);

const PARTS: Record<Role, string> = {
  prerequisite: 'Comes before',
  dependent: 'Comes after',
  parent: 'Parent of',
  child: 'Part of',
  related: 'Related to',
};

function arrow(from: Cell, to: Cell): string {
  const [fromX, toX] = [from.column * STEP.x + NODE.width, to.column * STEP.x - 2];
  const [fromY, toY] = [from.row * STEP.y + NODE.height / 2, to.row * STEP.y + NODE.height / 2];
  return `M${fromX} ${fromY}C${fromX + 26} ${fromY} ${toX - 26} ${toY} ${toX} ${toY}`;
}

function tie(a: Cell, b: Cell): string {
  const [upper, lower] = a.row <= b.row ? [a, b] : [b, a];
  const [upperX, lowerX] = [upper.column * STEP.x + NODE.width / 2, lower.column * STEP.x + NODE.width / 2];
  const [upperY, lowerY] = [upper.row * STEP.y + NODE.height, lower.row * STEP.y + (a.row === b.row ? NODE.height : 0)];
  const [below, above] = [upperY + 14, a.row === b.row ? lowerY + 14 : lowerY - 14];
  return `M${upperX} ${upperY}C${upperX} ${below} ${lowerX} ${above} ${lowerX} ${lowerY}`;
}

function Node({
  item,
  cell,
  caption,
}: {
  item: ListedItem;
  cell: Cell | undefined;
  caption: string | null;
}): ReactNode {
  const open = useOpenItem();
  return (
    <li className="absolute" style={{ left: (cell?.column ?? 0) * STEP.x, top: (cell?.row ?? 0) * STEP.y }}>
      <button
        type="button"
        title={item.title}
        aria-current={caption === null}
        onClick={() => open(item.id)}
        style={NODE}
        className={classes(
          'flex flex-col justify-center gap-0.5 rounded-lg border px-2.5 text-left text-xs',
          caption === null ? 'bg-accent-soft border-accent' : 'bg-card hover:bg-hover',
        )}
      >
        <span className="text-muted w-full truncate">{caption ?? 'This item'}</span>
        <span className="line-clamp-2 w-full font-semibold wrap-anywhere">{item.title}</span>
        <span className="flex w-full items-center gap-1">
          <span className="mr-auto truncate font-mono">{item.id}</span> <Standing item={item} />
        </span>
      </button>
    </li>
  );
}

function Graph({ detail }: { detail: ItemDetail }): ReactNode {
  const { item, neighbors, relationships } = detail;
  const cells = layOut(detail);
  const size = {
    width: Math.max(...[...cells.values()].map(({ column }) => column)) * STEP.x + NODE.width,
    height: Math.max(...[...cells.values()].map(({ row }) => row)) * STEP.y + NODE.height + 12,
  };
  const items = new Map([item, ...neighbors].map((each) => [each.id, each]));
  const isWaiting = (id: string, prerequisite: string): boolean =>
    items.get(id)?.waits_for.includes(prerequisite) === true;
  const paths = relationships.flatMap(({ from, to, role, kind }) => {
    const [before, after] = role === 'prerequisite' ? [to, from] : [from, to];
    const [start, end] = [cells.get(before), cells.get(after)];
    const key = `${from} ${to} ${kind}`;
    if (!start || !end) return [];
    if (role === 'prerequisite' || role === 'dependent') {
      const look = isWaiting(after, before) ? 'bad' : 'idle';
      return (
        <path
          key={key}
          d={arrow(start, end)}
          className={look === 'bad' ? 'stroke-bad' : 'stroke-idle'}
          markerEnd={`url(#work-${look})`}
        />
      );
    }
    // Every tie between neighbours would hide the arrows, so only the way to each one is drawn.
    const isWayThere = neighbors.some(({ id, via }) => (id === from && via === to) || (id === to && via === from));
    return isWayThere ? <path key={key} d={tie(start, end)} className="stroke-idle" strokeDasharray="4 3" /> : [];
  });
  return (
    <div className="max-h-[32rem] overflow-auto px-4">
      <div className="relative" style={size}>
        <svg aria-hidden {...size} strokeWidth={1.5} className="absolute fill-none">
          {(['bad', 'idle'] as const).map((look) => (
            <marker key={look} id={`work-${look}`} markerWidth="6" markerHeight="6" refX="5" refY="3" orient="auto">
              <path d="M0 0L6 3L0 6z" className={look === 'bad' ? 'fill-bad' : 'fill-idle'} />
            </marker>
          ))}
          {paths}
        </svg>
        <ul aria-label="Graph">
          <Node item={item} cell={cells.get(item.id)} caption={null} />
          {neighbors.map((neighbor) => (
            <Node
              key={neighbor.id}
              item={neighbor}
              cell={cells.get(neighbor.id)}
              caption={`${isWaiting(neighbor.via, neighbor.id) ? 'Blocks' : PARTS[neighbor.role]} ${neighbor.via}`}
            />
          ))}
        </ul>
      </div>
    </div>
  );
}

export function Neighborhood({ detail, depth }: { detail: ItemDetail; depth: number }): ReactNode {
  const [, change] = useAddress();
  const { neighbors, omitted_neighbors } = detail;
  const reach = (
    <Select
      aria-label="Depth"
      value={depth}
      choices={DEPTHS}
      onChange={(event) => change({ depth: event.target.value }, true)}
    />
  );
  const alone =
    detail.item.waits_for.length > 0
      ? 'What it waits for is not in the tracker.'
      : 'It has no relation to any other item in the tracker.';
  return (
    <Card
      title="Neighborhood"
      note={neighbors.length > 0 && plural(neighbors.length + omitted_neighbors, 'item')}
      actions={neighbors.length > 0 && reach}
    >
      {neighbors.length > 0 && <Graph detail={detail} />}
      <CardBody className="text-muted">
        {neighbors.length === 0 ? alone : 'An arrow leads to the item that waits. A dashed line orders nothing.'}
        {omitted_neighbors > 0 && ` ${plural(omitted_neighbors, 'more item')} not drawn.`}
      </CardBody>
    </Card>
  );
}
