import type { ComponentProps, ReactNode } from 'react';
import { classes } from './classes';
import { keyLabel } from './keys';

const VARIANTS = {
  primary: 'border-action bg-action px-3 text-white enabled:hover:brightness-110',
  plain:
    'bg-card px-3 enabled:hover:bg-hover aria-pressed:border-transparent aria-pressed:bg-accent-soft aria-pressed:text-accent',
  icon: 'w-7 border-transparent text-muted enabled:hover:bg-hover aria-pressed:bg-accent-soft aria-pressed:text-accent',
};

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  /** The key that does the same. */
  shortcut?: string;
}

export function Button({ variant = 'plain', shortcut, className, children, ...rest }: ButtonProps): ReactNode {
  const shape =
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-lg border font-medium whitespace-nowrap disabled:opacity-50 [&>svg]:size-3.5';
  return (
    <button
      type="button"
      className={classes(shape, variant === 'icon' ? 'h-7' : 'h-8', VARIANTS[variant], className)}
      {...rest}
    >
      {children}
      {shortcut && (
        <kbd aria-hidden className="font-mono text-xs font-normal opacity-85">
          {keyLabel(shortcut)}
        </kbd>
      )}
    </button>
  );
}
