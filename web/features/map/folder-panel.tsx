import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapFact } from '#shared/map';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath, rulesPath, timelinePath } from '../../domain/links';
import { Loaded } from '../../domain/page';
import { usePeriod } from '../../domain/period';
import { ProblemRows } from '../../domain/problem-rows';
import { UseMeter } from '../../domain/usage-stats';
import { DRIFT_NAMES, OMISSIONS } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { Select, type Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Pager } from '../../ui/pager';
import { Code } from '../../ui/prose';
import { Tabs } from '../../ui/tabs';
import { Time } from '../../ui/time';
import { ProposeFact } from './propose-fact';

const PAGE_SIZE = 8;

const ARRIVALS: Record<NonNullable<MapFact['arrives']>, string> = {
  host: 'Host loads it',
  start: 'At the start',
  file: 'With a file',
  request: 'On request',
};

function FactRow({ fact, namesSource }: { fact: MapFact; namesSource: boolean }): ReactNode {
  const { key, origin, source, overridden_by, arrives, withheld, muted, served, drift } = fact;
  return (
    <AppLink to={factPath(key)} className={ROW_LINK}>
      <span className={classes('line-clamp-3', overridden_by && 'line-through')}>
        <FactContent fact={fact} />
      </span>
      {(origin !== 'own' || namesSource) && (
        <span className="text-muted block truncate font-mono text-xs/5">
          {origin === 'ref' ? 'by ref from' : 'from'} {source}
        </span>
      )}
      <span className="text-muted mt-0.5 flex flex-wrap items-center gap-x-2.5 gap-y-1">
        {arrives && <Badge tone={arrives === 'request' ? 'neutral' : 'accent'}>{ARRIVALS[arrives]}</Badge>}
        {served > 0 ? <UseMeter use={fact} /> : !arrives && !withheld && 'not served'}
        {drift.map((reason) => (
          <Badge key={reason} tone="warn" icon={<TriangleAlert />}>
            {DRIFT_NAMES[reason]}
          </Badge>
        ))}
        {withheld ? <Badge tone="warn">{OMISSIONS[withheld]}</Badge> : muted && <Badge>Muted</Badge>}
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
  const revisions = [...(query.data?.history ?? []), ...(query.data?.commits ?? [])].slice(0, PAGE_SIZE);
  if (revisions.length === 0)
    return <p className="text-muted px-4 py-3">{query.isLoading ? 'Loading…' : 'No change to it is on record.'}</p>;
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

function EffectiveNote({ file, isEmpty }: { file: string | undefined; isEmpty: boolean }): ReactNode {
  const [read, change] = useAddress();
  const hosts = useApi(['hosts'], (api) => api.hosts.$get()).data?.hosts ?? [];
  const agents = new Map<string, string>([['', 'Any agent'], ...hosts.map(({ name, title }): Choice => [name, title])]);
  if (!agents.has(read('agent'))) agents.set(read('agent'), read('agent'));
  return (
    <div className="flex flex-col gap-2 px-4 py-2.5">
      <Select
        aria-label="Whose context"
        value={read('agent')}
        choices={[...agents]}
        onChange={(event) => change({ agent: event.target.value, page: 0 })}
      />
      <p className="text-muted">
        {isEmpty ? 'It gets nothing' : 'What it gets'} for {file ? <Code>{file}</Code> : 'this folder’s files'}, besides
        facts that match a request’s words.{' '}
        {file && (
          <button type="button" onClick={() => change({ for: '', page: 0 })} className={TEXT_LINK}>
            Show the whole folder
          </button>
        )}
      </p>
    </div>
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
    file: read('for') || undefined,
    ...usePeriod(),
    view: read('tab') === 'effective' ? 'effective' : 'own',
    offset,
    limit: PAGE_SIZE,
  } as const;
  const query = useApi(['map-facts', asked], (api) => api.map.facts.$get({ query: asked }), { keepPrevious: true });
  return (
    <Loaded query={query}>
      {({ facts, total, own, inherited, sources, problems }) => {
        const list = (
          <>
            {asked.view === 'effective' && <EffectiveNote file={asked.file} isEmpty={total === 0} />}
            {asked.view === 'own' && total === 0 && (
              <p className="text-muted px-4 py-3">
                {source ? 'It has no facts.' : 'No facts stand in this folder itself.'}
              </p>
            )}
            <Rows label="Facts">
              {facts.map((fact) => (
                <li key={fact.key}>
                  <FactRow fact={fact} namesSource={sources.length > 1 && (!source || asked.view !== 'own')} />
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
            content: <History path={source || (sources.find((path) => path.endsWith('.ctx')) ?? sources[0])} />,
          },
        ];
        return (
          <Card
            title={section || source || folder || 'Repository root'}
            actions={onZoom && <Button onClick={onZoom}>{source ? 'Show its sections' : 'Zoom in'}</Button>}
          >
            <p className="text-muted -mt-1.5 px-4 pb-2">
              {plural(own.facts, 'fact')} · {plural(own.tokens, 'token')}
              {inherited > 0 && ` · ${count(inherited)} more from other folders`}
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
            {problems.length > 0 && <ProblemRows problems={problems} />}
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
