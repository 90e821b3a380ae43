import { stratify, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { CSSProperties, ReactNode } from 'react';
import type { MapNode } from '#shared/map';
import { classes } from '../../ui/classes';
import { plural } from '../../ui/format';
import { QUIET_LINK } from '../../ui/link-styles';
import { useWidth } from '../../ui/width';
import { describeUse, NodeMarks, shadeOf, type Picking } from './nodes';

const HEIGHT = 660;
const LABEL_HEIGHT = 24;
/** Below this a tile is hard to hit, and the table is the way to it. */
const SMALLEST_TARGET = 24;
const LETTER_WIDTH = 8;
/** A narrower tile has smaller type. */
const ROOMY = 104;
const BROKEN_SHARE = 0.05;

type Tile = HierarchyRectangularNode<MapNode>;

function hasRoomForLabel({ depth, x0, x1, y0, y1 }: Tile): boolean {
  return depth === 1 && y1 - y0 > 2.5 * LABEL_HEIGHT && x1 - x0 > 2 * LABEL_HEIGHT;
}

function layOut(nodes: MapNode[], width: number): Tile {
  const parents = new Set(nodes.map(({ parent }) => parent));
  // A source that cannot be read has no tokens, and is the one that most needs to be seen.
  const leastIfBroken = Math.max(1, (nodes[0]?.tokens ?? 0) * BROKEN_SHARE);
  const root = stratify<MapNode>()
    .id(({ id }) => `node ${id}`)
    .parentId(({ parent }) => (parent === null ? null : `node ${parent}`))(nodes)
    .sum(({ id, tokens, broken }) => (parents.has(id) ? 0 : Math.max(tokens, broken > 0 ? leastIfBroken : 0)));
  return treemap<MapNode>()
    .size([width, HEIGHT])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 6 : 3))
    .paddingTop((tile) => (hasRoomForLabel(tile) ? LABEL_HEIGHT : 0))(root);
}

function boxOf({ x0, x1, y0, y1 }: Tile): CSSProperties {
  return { left: x0, top: y0, width: x1 - x0, height: y1 - y0 };
}

/** A path that is cut short would lose the file's name, which is what tells it from its neighbours. */
function labelOf({ kind, name }: MapNode, width: number): string {
  return kind === 'source' && name.length * LETTER_WIDTH > width ? name.slice(name.lastIndexOf('/') + 1) : name;
}

function Leaf({ tile, picking }: { tile: Tile; picking: Picking }): ReactNode {
  const { data: node, x0, x1, y0, y1 } = tile;
  const [width, height] = [x1 - x0, y1 - y0];
  const style = { ...boxOf(tile), background: shadeOf(node) };
  const title = `${node.kind === 'rest' ? node.name : (node.section ?? node.path)} · ${plural(node.tokens, 'token')} · ${describeUse(node)}`;
  const shape = classes('absolute overflow-hidden rounded-md', node.served === 0 && 'hatched');
  if (Math.min(width, height) < SMALLEST_TARGET) return <div title={title} style={style} className={shape} />;
  return (
    <button
      data-row
      type="button"
      title={title}
      aria-label={title}
      aria-current={picking.isPicked(node)}
      onClick={() => picking.pick(node)}
      onDoubleClick={() => ['folder', 'source'].includes(node.kind) && picking.zoom(node)}
      style={style}
      className={classes(
        shape,
        'ring-accent ring-offset-card flex flex-col text-left ring-offset-1 hover:brightness-95 aria-[current=true]:z-1 aria-[current=true]:ring-2',
        width < ROOMY ? 'p-1.5 text-xs/4' : 'px-2.5 py-2',
      )}
    >
      {width > 40 && height > 30 && (
        <span className="w-full shrink-0 truncate font-semibold">{labelOf(node, width)}</span>
      )}
      {width > (node.served === 0 ? 84 : 64) && height > (width < ROOMY ? 44 : 54) && (
        <span className="w-full shrink-0 truncate">
          {node.served === 0 && node.facts > 0 ? plural(node.tokens, 'token') : describeUse(node)}
        </span>
      )}
      {width > 88 && height > 78 && <NodeMarks node={node} />}
    </button>
  );
}

export function Treemap({ nodes, picking }: { nodes: MapNode[]; picking: Picking }): ReactNode {
  const [ref, width] = useWidth();
  const root = width > 0 && nodes.length > 1 ? layOut(nodes, width) : null;
  return (
    <div className="p-3">
      <div ref={ref} className="relative" style={{ height: HEIGHT }}>
        {root?.children?.map(
          (tile) =>
            tile.children &&
            hasRoomForLabel(tile) && (
              <button
                key={tile.id}
                type="button"
                title={`Zoom in on ${tile.data.path}`}
                onClick={() => picking.zoom(tile.data)}
                style={{ ...boxOf(tile), height: LABEL_HEIGHT }}
                className={classes(QUIET_LINK, 'text-muted absolute truncate px-0.5 text-left font-mono text-xs')}
              >
                {tile.data.name}
              </button>
            ),
        )}
        {root?.leaves().map((tile) => (
          <Leaf key={tile.id} tile={tile} picking={picking} />
        ))}
      </div>
    </div>
  );
}
