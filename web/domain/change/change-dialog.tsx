import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog';
import { UnifiedDiff } from '../../ui/diff';
import { Prose } from '../../ui/prose';

/** A diff of several files, each under its name. */
export function FileDiffs({ diff }: { diff: string }): ReactNode {
  return diff.split(/^(?=--- (?:a\/.*|\/dev\/null)\n\+\+\+ )/m).map((part, index) => (
    <div key={index}>
      <h3 className="bg-card sticky top-0 border-b px-4 py-1.5 font-mono text-xs/5 font-semibold wrap-anywhere">
        {/^\+\+\+ b\/(.*)$/m.exec(part)?.[1] ?? 'Nothing would change'}
        {part.startsWith('--- /dev/null') && <span className="text-muted font-normal"> (new)</span>}
      </h3>
      <UnifiedDiff diff={part} />
    </div>
  ));
}

interface ChangeDialogProps {
  title: string;
  onClose: () => void;
  /** Scrolls by itself, so that the buttons stay in view. */
  diff?: ReactNode;
  buttons: ReactNode;
  children: ReactNode;
}

export function ChangeDialog({ title, onClose, diff, buttons, children }: ChangeDialogProps): ReactNode {
  return (
    <Dialog isWide label={title.replaceAll('`', '')} onClose={onClose}>
      <div className="flex max-h-[86dvh] flex-col">
        <div className="flex flex-col gap-2.5 p-4">
          <h2 className="text-[0.9375rem] font-semibold">
            <Prose text={title} />
          </h2>
          {children}
        </div>
        {diff && (
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A keyboard must be able to scroll it.
          <section aria-label="Diff" tabIndex={0} className="min-h-24 overflow-y-auto border-t">
            {diff}
          </section>
        )}
        <div className="flex flex-wrap items-center gap-2 border-t px-4 py-3">{buttons}</div>
      </div>
    </Dialog>
  );
}
