import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileSection } from '#shared/rule-file';
import { Button } from '../../ui/button';
import { classes } from '../../ui/classes';
import { plural } from '../../ui/format';
import { Prose } from '../../ui/prose';
import type { Heading } from './outline';

interface HeadingRowProps {
  heading: Heading;
  /** Only the headings over the selected rule are, so that Tab does not go through the whole file. */
  isTabStop: boolean;
  onEdit?: (section: FileSection) => void;
  children: ReactNode;
}

export function HeadingRow({ heading, isTabStop, onEdit, children }: HeadingRowProps): ReactNode {
  const { label, depth, isLeadIn, tokens, section } = heading;
  if (isLeadIn)
    return (
      <li className="text-muted pt-1.5 pr-3 pb-0.5 pl-12">
        <Prose text={label} />
      </li>
    );
  return (
    <li className="relative pt-2 pr-3 pl-12">
      <span className="text-muted absolute left-1 w-8.5 text-right font-mono text-xs/7">{section?.line}</span>
      <div className="flex items-start gap-1">
        <h2 className={classes('min-w-0 py-1', depth > 1 ? 'font-semibold' : 'text-[0.875rem] font-bold')}>
          <Prose text={label} />
        </h2>
        {section && onEdit && (
          <Button
            variant="icon"
            aria-label={`Edit the section ${label}`}
            title="Add to, move or remove this section"
            tabIndex={isTabStop ? 0 : -1}
            onClick={() => onEdit(section)}
          >
            <Pencil />
          </Button>
        )}
        <span className="text-muted ml-auto py-1 pl-3 whitespace-nowrap">{plural(tokens, 'token')}</span>
      </div>
      {children}
    </li>
  );
}
