import type { ReactNode } from 'react';
import { classes } from '../ui/classes';
import { plural } from '../ui/format';

export interface Segment {
  id: string;
  tokens: number;
  colour: string;
  label: string;
}

interface TokenStripProps {
  segments: Segment[];
  selected: string;
  onSelect: (id: string) => void;
}

/** One block for each fact, as wide as its tokens. The list below it says the same to a keyboard or screen reader. */
export function TokenStrip({ segments, selected, onSelect }: TokenStripProps): ReactNode {
  return (
    <div aria-hidden className={classes('flex h-4.5', segments.length > 60 ? 'gap-px' : 'gap-0.5')}>
      {segments.map(({ id, tokens, colour, label }) => (
        <button
          type="button"
          tabIndex={-1}
          aria-label={label}
          key={id}
          title={`${plural(tokens, 'token')} · ${label.slice(0, 160)}`}
          onClick={() => onSelect(id)}
          style={{ flexGrow: tokens }}
          className={classes(
            'basis-0 cursor-pointer rounded-[3px] hover:opacity-75',
            colour,
            id === selected && 'outline-accent outline-2 outline-offset-1',
          )}
        />
      ))}
    </div>
  );
}
