import type { ReactNode } from 'react';
import type { ItemList, ListedItem, WorkView } from '#shared/work-board';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { Figures } from '../../domain/figures';
import { SearchFilter, SelectFilter } from '../../domain/filters';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage, type Slice } from '../../domain/paging';
import { ProblemRows } from '../../domain/problem-rows';
import { Witnesses } from '../../domain/witnesses';
import { Card, Rows } from '../../ui/card';
import { DetailPane } from '../../ui/detail-pane';
import type { Choice } from '../../ui/fields';
import { count } from '../../ui/format';
import { PICKED_ROW } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Tabs } from '../../ui/tabs';
import { Changes } from './changes';
import { ItemPanel } from './item-panel';
import { Standing, useOpenItem } from './item-parts';

const VIEWS: Record<WorkView, string> = {
  active: 'Not closed',
  in_progress: 'In progress',
  ready: 'Ready',
  blocked: 'Blocked',
  closed: 'Closed',
};

const COUNTED: WorkView[] = ['in_progress', 'ready', 'blocked', 'closed'];

function isView(name: string): name is WorkView {
  return Object.hasOwn(VIEWS, name);
}

function ItemRow({ item, isOpen }: { item: ListedItem; isOpen: boolean }): ReactNode {
  const open = useOpenItem();
  const { id, title, priority, assignee } = item;
  return (
    <li>
      <button data-row type="button" aria-current={isOpen} onClick={() => open(id)} className={PICKED_ROW}>
        <span className="line-clamp-2 wrap-anywhere">{title}</span>
        <span className="text-muted font-mono text-xs/6 wrap-anywhere">
          <Standing item={item} /> {[id, priority !== null && `P${priority}`, assignee].filter(Boolean).join(' · ')}
        </span>
      </button>
    </li>
  );
}

function Items({ list, page }: { list: ItemList; page: Slice }): ReactNode {
  const [read] = useAddress();
  const search = useTypedText('q');
  const id = read('item') || list.items[0]?.id;
  const views = Object.keys(VIEWS)
    .filter(isView)
    .map((name): Choice => [name, `${VIEWS[name]} (${count(list.counts[name])})`]);
  return (
    <div className="grid items-start gap-3.5 lg:grid-cols-[22rem_minmax(0,1fr)]">
      <Card className={read('item') ? 'max-lg:order-last' : undefined}>
        <div className="flex gap-2 px-4 py-3">
          <SearchFilter label="Filter items" typed={search} />
          <div className="shrink-0">
            <SelectFilter label="Show" name="view" choices={views} />
          </div>
        </div>
        {list.items.length === 0 ? (
          <Empty title="No item matches">Choose another state, or change the filter.</Empty>
        ) : (
          <Rows label="Items">
            {list.items.map((item) => (
              <ItemRow key={item.id} item={item} isOpen={item.id === id} />
            ))}
          </Rows>
        )}
        <Pages page={page} total={list.total} />
      </Card>
      <DetailPane picked={read('item')}>{id !== undefined && <ItemPanel id={id} />}</DetailPane>
    </div>
  );
}

function NoTracker(): ReactNode {
  return (
    <Card>
      <Empty title="This repository has no tracker">
        <Prose text="ctxkit reads pm's `.agents/pm` and Beads' `.beads/issues.jsonl`. Start one with `pm init` or `bd init`, and its items appear here." />
      </Empty>
    </Card>
  );
}

export function WorkPage(): ReactNode {
  const [read, change] = useAddress();
  const asked = read('view');
  const page = usePage(25);
  const filter = { view: isView(asked) ? asked : 'active', q: read('q'), ...page } as const;
  const query = useApi(['work', 'items', filter], (api) => api.work.items.$get({ query: filter }), {
    keepPrevious: true,
  });
  return (
    <Page name="Work">
      <Loaded query={query}>
        {(list) => {
          const { tracker, counts, problems } = list;
          const tabs = [
            { id: '', label: 'Items', content: tracker ? <Items list={list} page={page} /> : <NoTracker /> },
            ...(tracker ? [{ id: 'changes', label: 'Changes', content: <Changes /> }] : []),
            { id: 'contradictions', label: 'Contradictions', content: <Witnesses /> },
          ].map((tab) => ({ ...tab, content: <div className="pt-3.5">{tab.content}</div> }));
          return (
            <>
              <PageHeader
                title="What does this task depend on?"
                subtitle={
                  tracker && (
                    <>
                      Read from {tracker.kind === 'pm' ? 'pm' : 'Beads'} in <Code>{tracker.root}</Code>
                    </>
                  )
                }
              >
                {tracker && (
                  <Figures
                    figures={COUNTED.map((view) => ({
                      value: count(counts[view]),
                      label: VIEWS[view].toLowerCase(),
                      to: `/work?${new URLSearchParams({ view, ...(filter.q && { q: filter.q }) })}`,
                    }))}
                  />
                )}
              </PageHeader>
              {problems.length > 0 && (
                <Card title="Problems" note="in the tracker’s files">
                  <ProblemRows problems={problems} />
                </Card>
              )}
              <div>
                <Tabs
                  isFlush
                  label="Work"
                  tabs={tabs}
                  selected={read('tab')}
                  onSelect={(tab) => change({ tab, changes: 0 })}
                />
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
