import type { ReactNode } from 'react';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';
import type { SnapshotResult } from '#shared/snapshot';
import { useApi } from '../../../api/queries';
import { useAddress, useTypedText } from '../../../domain/address';
import { PackText, PackWarnings } from '../../../domain/pack-parts';
import { ErrorNotice } from '../../../domain/page';
import { Card, CardBody } from '../../../ui/card';
import { count } from '../../../ui/format';
import { Loading } from '../../../ui/states';
import { Tabs } from '../../../ui/tabs';
import { TypedField } from '../typed-field';
import { SelectionAudit } from './selection-audit';
import { LeftOut, NestedFiles, Sizes } from './side-cards';

function Snapshot({ result }: { result: SnapshotResult }): ReactNode {
  const [read, change] = useAddress();
  const { text, document, outline, parts } = result;
  const bytes = new TextEncoder().encode(text).length;
  const tabs = [
    { id: '', label: 'AGENTS.md sections', count: outline.length, content: <SelectionAudit result={result} /> },
    { id: 'text', label: 'As delivered', content: <PackText text={text} /> },
  ];
  return (
    <>
      <PackWarnings warnings={document.warnings} />
      <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <Card
          title="Snapshot"
          note={<output>{`${count(bytes)} of at most ${count(SNAPSHOT_LIMITS.markdownBytes)} bytes`}</output>}
        >
          <Tabs
            label="Parts of the snapshot"
            tabs={tabs}
            selected={read('view')}
            onSelect={(view) => change({ view }, true)}
          />
        </Card>
        <div className="flex min-w-0 flex-col gap-3.5">
          <Sizes parts={parts} />
          <LeftOut statuses={document.statuses} />
          <NestedFiles nested={document.nested_context} />
        </div>
      </div>
    </>
  );
}

const FORM = ['focus', 'path'];

export function SnapshotTab(): ReactNode {
  const focus = useTypedText('focus', FORM);
  const path = useTypedText('path', FORM);
  const input = { focus: focus.settled, path: path.settled.trim() };
  const { data, error } = useApi(['snapshot', input], (api) => api.snapshot.$post({ json: input }), {
    keepPrevious: true,
  });
  return (
    <>
      <Card>
        <CardBody className="grid gap-3 sm:grid-cols-[2fr_1fr]">
          <TypedField label="Focus" placeholder="The task, whose words choose sections of AGENTS.md" typed={focus} />
          <TypedField label="Path" placeholder="A file or folder, from the root" typed={path} />
        </CardBody>
      </Card>
      <ErrorNotice error={error} />
      {data ? <Snapshot result={data} /> : !error && <Loading />}
    </>
  );
}
