import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapFact } from '#shared/map';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath, rulesPath, timelinePath } from '../../domain/links';
import { Loaded } from '../../domain/page';
import { DRIFT_NAMES } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count, plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Meter } from '../../ui/meter';
import { Pager } from '../../ui/pager';
import { Tabs } from '../../ui/tabs';
import { Time } from '../../ui/time';
import { ProposeFact } from './propose-fact';

const PAGE_SIZE = 8;

function FactRow({ fact }: { fact: MapFact }): ReactNode {
  const { key, origin, source, overridden_by, muted, served, used, drift } = fact;
  return (
    <AppLink to={factPath(key)} className={ROW_LINK}>
      <span className={classes('line-clamp-3', overridden_by && 'line-through')}>
        <FactContent fact={fact} />
      </span>
      {origin !== 'own' && (
        <span className="text-muted block truncate font-mono text-xs/5">
          {origin === 'ref' ? 'by ref from' : 'from'} {source}
        </span>
      )}
      <span className="text-muted mt-0.5 flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Meter share={used / Math.max(1, served)} />
        {served === 0 ? 'not served' : `used ${count(used)} of ${count(served)}`}
        {drift.map((reason) => (
          <Badge key={reason} tone="warn" icon={<TriangleAlert />}>
            {DRIFT_NAMES[reason]}
          </Badge>
        ))}
        {overridden_by && <Badge>Overridden</Badge>}
        {muted && <Badge>Muted</Badge>}
      </span>
    </AppLink>
  );
}

function History({ path }: { path: string | undefined }): ReactNode {
  const query = useApi(
    ['timeline', path, 'latest'],
    (api) => api.timeline.$get({ query: { path, limit: PAGE_SIZE } }),
    { enabled: path !== undefined },
  );
  const revisions = query.data?.history ?? [];
  if (revisions.length === 0)
    return (
      <p className="text-muted px-4 py-3">{query.isLoading ? 'Loading…' : 'No revisions were made through ctxkit.'}</p>
    );
  return (
    <Rows label="Revisions">
      {revisions.map(({ id, ctx_path, reason, version, author, timestamp }) => (
        <li key={id}>
          <AppLink to={timelinePath(ctx_path, id)} className={ROW_LINK}>
            <span className="line-clamp-2">{reason ?? `Revision ${version}`}</span>
            <span className="text-muted">
              {author} · <Time at={timestamp} />
            </span>
          </AppLink>
        </li>
      ))}
    </Rows>
  );
}

interface FolderPanelProps {
  folder: string;
  /** Narrows the folder's own facts to one source. */
  source: string;
  /** And to one of its sections. */
  section: string;
  onZoom?: () => void;
}

export function FolderPanel({ folder, source, section, onZoom }: FolderPanelProps): ReactNode {
  const [read, change] = useAddress();
  const offset = Number(read('page')) || 0;
  const asked = {
    folder,
    source: source || undefined,
    section: section || undefined,
    view: read('tab') === 'effective' ? 'effective' : 'own',
    offset,
    limit: PAGE_SIZE,
  } as const;
  const query = useApi(['map-facts', asked], (api) => api.map.facts.$get({ query: asked }), { keepPrevious: true });
  return (
    <Loaded query={query}>
      {({ facts, total, own, inherited, sources }) => {
        const list = (
          <>
            {total === 0 && <p className="text-muted px-4 py-3">No facts stand in this folder itself.</p>}
            <Rows label="Facts">
              {facts.map((fact) => (
                <li key={fact.key}>
                  <FactRow fact={fact} />
                </li>
              ))}
            </Rows>
            <Pager offset={offset} size={PAGE_SIZE} total={total} onChange={(page) => change({ page }, true)} />
          </>
        );
        const tabs = [
          { id: 'own', label: 'Facts', content: list },
          { id: 'effective', label: 'Effective', content: list },
          {
            id: 'history',
            label: 'History',
            content: <History path={(source ? [source] : sources).find((path) => path.endsWith('.ctx'))} />,
          },
        ];
        return (
          <Card
            title={section || source || folder || 'Repository root'}
            actions={onZoom && <Button onClick={onZoom}>{source ? 'Show its sections' : 'Zoom in'}</Button>}
          >
            <p className="text-muted -mt-1.5 px-4 pb-2">
              {plural(own.facts, 'fact')} · {plural(own.tokens, 'token')} · inherits {count(inherited)}
              {source && (
                <>
                  {' '}
                  ·{' '}
                  <AppLink to={rulesPath(source)} className={TEXT_LINK}>
                    Open in Rules
                  </AppLink>
                </>
              )}
            </p>
            <Tabs
              label="About this folder"
              tabs={tabs}
              selected={read('tab')}
              onSelect={(tab) => change({ tab, page: 0 }, true)}
            />
            <ProposeFact key={folder} folder={folder} />
          </Card>
        );
      }}
    </Loaded>
  );
}
