import { useEffect, useRef, type ReactNode } from 'react';
import { classes } from './classes';

interface DialogProps {
  label: string;
  onClose: () => void;
  isWide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps the focus and closes it on Escape. */
export function Dialog({ label, onClose, isWide, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.setAttribute('closedby', 'any');
    if (!dialog.current?.open) dialog.current?.showModal();
    // Left alone, the browser may focus a wrapper, and what is typed next goes nowhere.
    dialog.current?.querySelector<HTMLElement>('input:not([type=checkbox]), textarea')?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      onClose={onClose}
      className={classes(
        'bg-card text-ink mx-auto max-w-[calc(100vw-1.5rem)] rounded-xl border shadow-2xl backdrop:bg-[#0006]',
        isWide ? 'mt-[6vh] w-[54rem]' : 'mt-[12vh] w-[38rem]',
      )}
    >
      {children}
    </dialog>
  );
}
