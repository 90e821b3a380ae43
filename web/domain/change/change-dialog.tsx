import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog';
import { UnifiedDiff } from '../../ui/diff';
import { Prose } from '../../ui/prose';

interface ChangeDialogProps {
  title: string;
  onClose: () => void;
  /** Scrolls by itself, so that the buttons stay in view. */
  diff?: string;
  /** The diff for what the fields now say is still being made. */
  isLoading?: boolean;
  buttons: ReactNode;
  children: ReactNode;
}

export function ChangeDialog({ title, onClose, diff, isLoading, buttons, children }: ChangeDialogProps): ReactNode {
  return (
    <Dialog isWide label={title.replaceAll('`', '')} onClose={onClose}>
      <div className="flex max-h-[86dvh] flex-col">
        <div className="flex flex-col gap-2.5 p-4">
          <h2 className="text-[0.9375rem] font-semibold">
            <Prose text={title} />
          </h2>
          {children}
        </div>
        {(diff !== undefined || isLoading) && (
          <section
            aria-label="Diff"
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A keyboard must be able to scroll it.
            tabIndex={0}
            aria-busy={isLoading}
            className="min-h-24 overflow-y-auto border-t aria-busy:grayscale"
          >
            {diff === undefined ? (
              <p className="text-muted px-4 py-3">Working out the change…</p>
            ) : (
              <UnifiedDiff diff={diff} isNamed />
            )}
          </section>
        )}
        <div className="flex flex-wrap items-center gap-2 border-t px-4 py-3">{buttons}</div>
      </div>
    </Dialog>
  );
}
