import type { ReactNode } from 'react';
import type { MapQuery } from '#shared/map';
import { useApi } from '../../api/queries';
import { Loaded } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { shareUsed } from '../../domain/usage-stats';
import { count } from '../../ui/format';
import { QUIET_LINK } from '../../ui/link-styles';
import { Meter } from '../../ui/meter';
import { Code } from '../../ui/prose';
import { describeUse, NodeMarks, type Picking } from './nodes';

export function MapTable({
  place,
  picking,
}: {
  place: Omit<MapQuery, 'depth' | 'limit' | 'offset'>;
  picking: Picking;
}): ReactNode {
  const page = usePage();
  // Two more than a page: the folder itself, and the node that stands for the rest.
  const query = useApi(
    ['map-table', place, page],
    (api) => api.map.$get({ query: { ...place, depth: 1, offset: page.offset, limit: page.limit + 2 } }),
    { keepPrevious: true },
  );
  return (
    <Loaded query={query}>
      {({ nodes, children }) => (
        <>
          <table className="w-full text-left [&_td]:px-4 [&_td]:py-2 [&_th]:px-4 [&_th]:py-2">
            <thead className="text-muted">
              <tr className="*:font-medium">
                <th>{place.source ? 'Section' : 'Folder or source'}</th>
                <th className="text-right max-sm:hidden">Facts</th>
                <th className="text-right">Tokens</th>
                <th>Use</th>
              </tr>
            </thead>
            <tbody>
              {nodes
                .filter(({ parent, kind }) => parent !== null && kind !== 'rest')
                .slice(0, page.limit)
                .map((node) => (
                  <tr
                    key={node.id}
                    aria-current={picking.isPicked(node)}
                    className="aria-[current=true]:bg-accent-soft border-t"
                  >
                    <th scope="row" className="font-normal">
                      <span className="flex flex-wrap items-center gap-x-2.5">
                        <button
                          data-row
                          type="button"
                          onClick={() => (node.kind === 'folder' ? picking.zoom(node) : picking.pick(node))}
                          className={`${QUIET_LINK} min-h-6 text-left`}
                        >
                          <Code>{node.kind === 'folder' ? `${node.name}/` : node.name}</Code>
                        </button>
                        <NodeMarks node={node} />
                      </span>
                    </th>
                    <td className="text-right tabular-nums max-sm:hidden">{count(node.facts)}</td>
                    <td className="text-right tabular-nums">{count(node.tokens)}</td>
                    <td className="text-muted whitespace-nowrap">
                      <Meter share={shareUsed(node) ?? 0} className="mr-3 w-20 max-sm:hidden" />
                      {describeUse(node)}
                    </td>
                  </tr>
                ))}
            </tbody>
          </table>
          <Pages page={page} total={children} />
        </>
      )}
    </Loaded>
  );
}
