import type { ReactNode } from 'react';
import type { MapNode, MapTree } from '#shared/map';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { EmptyPeriod, PeriodFilters, usePeriod } from '../../domain/period';
import { useRulesSummary } from '../../domain/rules';
import { useOnThisMachine } from '../../domain/team';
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

function describe({ nodes: [root] }: MapTree, view: string, where: string): string {
  const legend = {
    '': ` · area is tokens · ${root?.served ? `colour is how often facts were used${where} · hatched ones were not served` : `none was served${where}`}`,
    table: where && ` · use is counted${where}`,
    links: ' · solid lines inherit, dashed lines are refs',
  }[view];
  return `${plural(root?.facts ?? 0, 'fact')} in ${plural(root?.sources ?? 0, 'source')}${legend ?? ''}`;
}

function isEmpty({ nodes: [root] }: MapTree): boolean {
  return !root || root.facts + root.broken === 0;
}

export function MapPage(): ReactNode {
  const [read, change] = useAddress();
  const [folder, file, view, section] = [read('folder'), read('file'), read('view'), read('section')];
  const source = file || read('source');
  const picked = read('picked') || (source ? '' : folder);
  const place = { folder, source: file || undefined, ...usePeriod() };
  const where = useOnThisMachine();
  const summary = useRulesSummary().data;
  const query = useApi(['map', place], (api) => api.map.$get({ query: place }), { keepPrevious: true });
  const unpicked = { picked: '', source: '', section: '', for: '', offset: 0, page: 0 };
  const zoom = (to: string): void => change({ ...unpicked, folder: to, file: '' });
  const open = (path: string, owner: string): void =>
    change({ ...unpicked, file: path, picked: owner, view: view === 'links' ? '' : view });
  const picking: Picking = {
    isPicked: (node: MapNode) => {
      if (node.kind === 'section') return node.section === section;
      return node.kind === 'source' ? node.path === source : node.kind === 'folder' && !source && node.path === picked;
    },
    pick: (node) => {
      if (node.kind === 'rest') change({ folder: file ? folder : node.path, view: 'table', offset: 0 });
      else if (node.section) change({ section: node.section, page: 0 });
      else change({ picked: node.folder, source: node.kind === 'source' ? node.path : '', for: '', page: 0 });
    },
    zoom: (node) => (node.kind === 'source' ? open(node.path, node.folder) : zoom(node.path)),
  };
  const canZoom = source ? !file : picked !== folder;
  return (
    <Page name={file || folder || 'All memory'} parent={{ label: 'Map', to: '/map' }} filters={<PeriodFilters />}>
      <Loaded query={query}>
        {(tree) => (
          <>
            <PageHeader
              title="Where memory lives, and where it earns its tokens"
              subtitle={!isEmpty(tree) && describe(tree, view, where)}
            >
              {!isEmpty(tree) && (
                <ToggleGroup
                  label="View"
                  choices={VIEWS.filter(([name]) => !file || name !== 'links')}
                  value={view}
                  onChange={(next) => change({ view: next })}
                />
              )}
            </PageHeader>
            {summary && <EmptyPeriod sessions={summary.sessions + summary.measured_sessions} />}
            {isEmpty(tree) && folder === '' && !file ? (
              <Bootstrap />
            ) : (
              <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_21rem]">
                <Card>
                  {(file || folder) && <Trail folder={file || folder} onZoom={zoom} />}
                  {view === 'links' && <LinkGraph folder={folder} picking={picking} />}
                  {view === 'table' && <MapTable place={place} picking={picking} />}
                  {view !== 'links' && view !== 'table' && <Treemap nodes={tree.nodes} picking={picking} />}
                </Card>
                <DetailPane picked={section || source || read('picked')}>
                  <FolderPanel
                    folder={picked}
                    source={source}
                    section={section}
                    onZoom={canZoom ? () => (source ? open(source, picked) : zoom(picked)) : undefined}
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
