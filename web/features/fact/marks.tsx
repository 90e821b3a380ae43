import { Pin, VolumeX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FactDetail } from '#shared/facts';
import { listed } from '#shared/listed';
import type { MarkInput } from '#shared/marks';
import { useAction } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { Code } from '../../ui/prose';
import { Notice } from '../../ui/states';

type Change = Omit<MarkInput, 'key'>;

function whatItDid({ pinned, muted }: Change): string {
  if (muted) return 'Muted. ctxkit no longer serves it, or any copy of it.';
  if (pinned) return 'Pinned. It is served with every request.';
  return muted === false ? 'No longer muted.' : 'No longer pinned.';
}

export function Marks({
  factKey,
  current,
}: {
  factKey: string;
  current: NonNullable<FactDetail['current']>;
}): ReactNode {
  const { pinned, muted, loaded_by } = current;
  const [wayBack, setWayBack] = useState<Change | null>(null);
  const mark = useAction((api, change: Change) => api.facts.marks.$post({ json: { key: factKey, ...change } }));
  const set = (change: Change): void => {
    // Either mark takes the other off, so the way back is to both as they were.
    setWayBack({ pinned: pinned && !isPinnedInFile, muted });
    mark.mutate(change);
  };
  const undo = (change: Change): void => {
    setWayBack(null);
    mark.mutate(change);
  };
  const isPinnedInFile = current.fields?.pinned === true;
  const loads = `${listed(loaded_by)} ${loaded_by.length === 1 ? 'loads' : 'load'} this line without ctxkit`;
  return (
    <>
      <div className="grid auto-cols-fr grid-flow-col gap-2">
        <Button
          aria-pressed={pinned}
          disabled={isPinnedInFile}
          title={isPinnedInFile ? 'Its .ctx pins it' : 'Serve it with every request'}
          onClick={() => set({ pinned: !pinned })}
        >
          <Pin /> Pin
        </Button>
        {(muted || loaded_by.length === 0) && (
          <Button aria-pressed={muted} title="Never serve it" onClick={() => set({ muted: !muted })}>
            <VolumeX /> Mute
          </Button>
        )}
      </div>
      {wayBack && mark.isSuccess && (
        <output className="flex items-center justify-between gap-2.5">
          {whatItDid(mark.variables)}
          <Button onClick={() => undo(wayBack)}>Undo</Button>
        </output>
      )}
      <ErrorNotice error={mark.error} />
      {loaded_by.length > 0 && muted && (
        <Notice tone="warn">{loads}, so agents still read it. Edit or remove the line instead.</Notice>
      )}
      <p className="text-muted">
        {loaded_by.length > 0 && !muted ? (
          `${loads}, so muting could not hide it. Edit or remove the line instead.`
        ) : (
          <>
            These edit <Code>.ctxl/config.yaml</Code>.
          </>
        )}
      </p>
    </>
  );
}
