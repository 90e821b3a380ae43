import type { ReactNode } from 'react';
import type { MapNode, MapTree } from '#shared/map';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Card } from '../../ui/card';
import { DetailPane } from '../../ui/detail-pane';
import { ToggleGroup, type Choice } from '../../ui/fields';
import { plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { FolderPanel } from './folder-panel';
import { LinkGraph } from './link-graph';
import { MapTable } from './map-table';
import type { Picking } from './nodes';
import { Treemap } from './treemap';

const VIEWS: Choice[] = [
  ['', 'Treemap'],
  ['links', 'Links'],
  ['table', 'Table'],
];

function Trail({ folder, onZoom }: { folder: string; onZoom: (folder: string) => void }): ReactNode {
  const names = folder.split('/');
  return (
    <nav aria-label="Folder" className="flex flex-wrap gap-1.5 border-b px-4 py-2.5">
      {['All memory', ...names].map((name, depth) => (
        <span key={depth} className="wrap-anywhere">
          {depth === names.length ? (
            name
          ) : (
            <>
              <button type="button" onClick={() => onZoom(names.slice(0, depth).join('/'))} className={TEXT_LINK}>
                {name}
              </button>{' '}
              /
            </>
          )}
        </span>
      ))}
    </nav>
  );
}

function describe({ nodes: [root] }: MapTree, view: string): string {
  const legend = {
    '': ' · area is tokens · colour is reported use over 30 days',
    links: ' · solid lines inherit, dashed lines are refs',
  }[view];
  return `${plural(root?.facts ?? 0, 'fact')} in ${plural(root?.sources ?? 0, 'source')}${legend ?? ''}`;
}

export function MapPage(): ReactNode {
  const [read, change] = useAddress();
  const [folder, view, source] = [read('folder'), read('view'), read('source')];
  const picked = read('picked') || (source ? '' : folder);
  const query = useApi(['map', folder], (api) => api.map.$get({ query: { folder } }), { keepPrevious: true });
  const zoom = (to: string): void => change({ folder: to, picked: '', source: '', offset: 0, page: 0 });
  const picking: Picking = {
    isPicked: (node: MapNode) =>
      node.kind === 'source' ? node.path === source : node.kind === 'folder' && !source && node.path === picked,
    pick: (node) => {
      if (node.kind === 'rest') change({ folder: node.path, view: 'table', offset: 0 });
      else change({ picked: node.folder, source: node.kind === 'source' ? node.path : '', page: 0 });
    },
    zoom,
  };
  return (
    <Page name={folder || 'All memory'} parent={{ label: 'Map', to: '/map' }}>
      <Loaded query={query}>
        {(tree) => (
          <>
            <PageHeader
              title="Where memory lives, and where it earns its tokens"
              subtitle={tree.children > 0 && describe(tree, view)}
            >
              {tree.children > 0 && (
                <ToggleGroup label="View" choices={VIEWS} value={view} onChange={(next) => change({ view: next })} />
              )}
            </PageHeader>
            {tree.children === 0 && folder === '' ? (
              <Bootstrap />
            ) : (
              <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_21rem]">
                <Card>
                  {folder !== '' && <Trail folder={folder} onZoom={zoom} />}
                  {view === 'links' && <LinkGraph folder={folder} picking={picking} />}
                  {view === 'table' && <MapTable folder={folder} picking={picking} />}
                  {view !== 'links' && view !== 'table' && <Treemap nodes={tree.nodes} picking={picking} />}
                </Card>
                <DetailPane picked={source || read('picked')}>
                  <FolderPanel
                    folder={picked}
                    source={source}
                    onZoom={!source && picked !== folder ? () => zoom(picked) : undefined}
                  />
                </DetailPane>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
