import { useState, type ReactNode } from 'react';
import type { ProposalDetail } from '#shared/proposals';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { ErrorNotice, PageHeader } from '../../domain/page';
import { useHeldVersion } from '../../domain/review';
import { Card } from '../../ui/card';
import { useDebounced } from '../../ui/debounce';
import { UnifiedDiff } from '../../ui/diff';
import { useKeys } from '../../ui/keys';
import { Notice } from '../../ui/states';
import { Prose } from '../../ui/prose';
import { Tabs } from '../../ui/tabs';
import { Closed } from './closed';
import { Decision } from './decision';
import { IfApplied } from './if-applied';
import { isEditable, OperationCard } from './operation-card';
import { isPending, useChoices } from './selection';
import { Checks, Origin } from './side-cards';

/** An edit was asked for where there is no text. The letters that follow are still not meant as shortcuts. */
const NOTHING = -1;

function focusedOperation(): number | null {
  const index = document.activeElement?.closest<HTMLElement>('[data-operation]')?.dataset.operation;
  return index === undefined ? null : Number(index);
}

export function Review({ latest }: { latest: ProposalDetail }): ReactNode {
  const [read, change] = useAddress();
  const { shown: proposal, isOutdated, notice, onDecided } = useHeldVersion(latest, isPending);
  const { id, version, operations } = proposal;
  const isOpen = isPending(proposal);
  const { choiceFor, choose, selection, discard } = useChoices(proposal);
  const [editing, setEditing] = useState<number | null>(null);
  const preview = useApi(
    ['proposal-preview', id, version, useDebounced(JSON.stringify(selection))],
    (api) => api.proposals[':id'].preview.$post({ param: { id }, json: { operations: selection } }),
    { enabled: isOpen && !isOutdated && selection.length > 0, keepPrevious: true },
  );
  const { diff, checks, revision, neighbours } = (isOpen && preview.data) || proposal;
  const refusal = isOpen && !isOutdated ? preview.error : null;

  const toggles = operations
    .slice(0, 9)
    .map((operation, position) => [
      String(position + 1),
      () => choose(operation, { isDropped: !choiceFor(operation).isDropped }),
    ]);
  const editable = operations.filter(isEditable);
  const edit = (): void => {
    const focused = editable.find(({ index }) => index === focusedOperation());
    setEditing((focused ?? editable[0])?.index ?? NOTHING);
    change({ view: '' }, true);
  };
  const isEditing = isOpen && editing !== null;
  useKeys(
    isEditing ? { escape: () => setEditing(null), e: edit } : isOpen ? { ...Object.fromEntries(toggles), e: edit } : {},
  );

  const cards = (
    <ul aria-label="Changes" className="flex flex-col gap-3 pt-3">
      {operations.map((operation) => (
        <OperationCard
          key={operation.index}
          operation={operation}
          author={proposal.author}
          neighbours={isOpen ? neighbours.filter((each) => each.operation === operation.index) : []}
          choice={isOpen ? choiceFor(operation) : null}
          isEditing={isOpen && editing === operation.index && isEditable(operation)}
          onChoose={(choice) => choose(operation, choice)}
          onEdit={(isOn) => setEditing(isOn ? operation.index : null)}
        />
      ))}
    </ul>
  );
  const fileDiff = (
    <Card className="mt-3">
      <UnifiedDiff diff={isOpen && selection.length === 0 ? '' : diff} />
    </Card>
  );

  return (
    <div className="grid items-start gap-3.5 xl:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="flex min-w-0 flex-col gap-3">
        <PageHeader
          title={<Prose text={proposal.title} />}
          subtitle={proposal.reason !== proposal.title && proposal.reason}
        />
        {notice}
        <div>
          <Tabs
            label="View"
            isFlush
            selected={read('view')}
            onSelect={(view) => {
              setEditing(null);
              change({ view }, true);
            }}
            tabs={[
              { id: 'changes', label: 'Changes', count: operations.length, content: cards },
              { id: 'diff', label: 'File diff', content: fileDiff },
            ]}
          />
        </div>
        {isOpen && editing === NOTHING && (
          <Notice tone="warn">This proposal has no text to edit. Press Escape to go on.</Notice>
        )}
        {refusal && <ErrorNotice error={refusal} />}
        {isOpen ? (
          <Decision
            proposal={proposal}
            selection={selection}
            revision={revision}
            isOutdated={isOutdated}
            isEditing={isEditing}
            onApplied={() => {
              discard();
              setEditing(null);
            }}
            onDecided={onDecided}
          />
        ) : (
          <Closed proposal={proposal} />
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-3.5">
        <Origin proposal={proposal} />
        {isOpen && <Checks checks={checks} refusal={refusal} />}
        {isOpen && !isOutdated && !refusal && <IfApplied proposal={proposal} selection={selection} />}
      </div>
    </div>
  );
}
