import type { ReactNode } from 'react';
import { useCheckout } from '../../api/checkout';
import { useAddress } from '../../domain/address';
import { Page, PageHeader } from '../../domain/page';
import { Tabs } from '../../ui/tabs';
import { DuplicatesTab } from './duplicates/duplicates-tab';
import { PackTab } from './pack-tab';
import { SnapshotTab } from './snapshot/snapshot-tab';
import { TiersTab } from './tiers/tiers-tab';

const TABS = [
  { id: '', label: 'Pack', title: 'What would this prompt get?', Content: PackTab },
  { id: 'snapshot', label: 'Snapshot', title: 'What does an agent see of this repository?', Content: SnapshotTab },
  { id: 'tiers', label: 'Planning tiers', title: 'How much of the plan does this step need?', Content: TiersTab },
  { id: 'duplicates', label: 'Duplicate rules', title: 'Which rules are said twice?', Content: DuplicatesTab },
] as const;

export function PlaygroundPage(): ReactNode {
  const [read, change] = useAddress();
  const selected = TABS.find(({ id }) => id === read('tab')) ?? TABS[0];
  const hasPlan = useCheckout().data?.has.planning;
  const offered = TABS.filter((tab) => tab.id !== 'tiers' || hasPlan || tab === selected);
  const tabs = offered.map(({ id, label, Content }) => ({
    id,
    label,
    content: (
      <div className="flex flex-col gap-3.5 pt-3.5">
        <Content />
      </div>
    ),
  }));
  return (
    <Page name="Playground">
      <PageHeader title={selected.title} subtitle="Results update by themselves. Nothing is recorded." />
      <div>
        <Tabs label="Loader" tabs={tabs} selected={selected.id} onSelect={(tab) => change({ tab })} isFlush />
      </div>
    </Page>
  );
}
