import type { ReactNode } from 'react';
import type { Proposed } from '#shared/proposals';
import type { Client } from '../../api/client';
import { useAction } from '../../api/queries';
import { Button } from '../../ui/button';
import { Prose } from '../../ui/prose';
import { AppLink, proposalPath } from '../links';
import { ErrorNotice } from '../page';

/** For `useApi` and `useAction`, where the answer is put together from several calls. */
export function replyOf<Data>(data: Data): { json: () => Promise<Data> } {
  return { json: () => Promise.resolve(data) };
}

/** Approves what a person has just proposed. `isApplied` is false when it met a conflict, and so waits in the queue. */
export async function applyNow(
  api: Client,
  { id, status, notes }: Proposed,
): Promise<{ id: string; isApplied: boolean }> {
  if (id === null || status === 'unchanged' || status === 'duplicate')
    throw new Error(`Nothing was changed. ${notes.join(' ') || 'The file already says this.'}`);
  if (status === 'applied' || status === 'conflicted') return { id, isApplied: status === 'applied' };
  const proposal = api.proposals[':id'];
  const { version } = await (await proposal.$get({ param: { id } })).json();
  const applied = await (await proposal.review.$post({ param: { id }, json: { version } })).json();
  return { id, isApplied: applied.status === 'applied' };
}

/** An undone proposal would wait in the queue again, so it is rejected too. */
export async function takeBack(api: Client, proposals: string[]): Promise<void> {
  for (const id of proposals.toReversed()) {
    await api.proposals[':id'].undo.$post({ param: { id }, json: {} });
    await api.proposals[':id'].$patch({ param: { id }, json: { status: 'rejected', reason: 'Undone.' } });
  }
}

/** What an action did, and the way back. */
export interface Done {
  summary: string;
  proposal?: string;
  undo?: (api: Client) => Promise<unknown>;
}

/** Give each its own key, or an earlier undo would show for a later change. */
export function DoneNotice({ done: { summary, proposal, undo } }: { done: Done }): ReactNode {
  const action = useAction(async (api) => replyOf(await undo?.(api)));
  return (
    <>
      <output className="bg-good-soft text-good flex flex-wrap items-center gap-x-3 gap-y-1.5 rounded-lg px-3 py-1.5">
        <span className="min-w-0 py-1.5">{action.isSuccess ? 'Undone.' : <Prose text={summary} />}</span>
        {proposal && (
          <AppLink to={proposalPath(proposal)} className="underline">
            See the change
          </AppLink>
        )}
        {undo && !action.isSuccess && (
          <Button className="text-ink" disabled={action.isPending} onClick={() => action.mutate()}>
            Undo
          </Button>
        )}
      </output>
      <ErrorNotice error={action.error} />
    </>
  );
}
