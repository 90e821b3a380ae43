import type { ReactNode } from 'react';
import { listed } from '#shared/listed';
import type { OperationDetail } from '#shared/proposals';
import { Checkbox } from '../../ui/fields';
import { Code, Prose } from '../../ui/prose';
import type { Choice } from './selection';

/** Where a rule or a section goes, and its words, which a move keeps. */
export function Move({ operation: { to, before } }: { operation: OperationDetail }): ReactNode {
  return (
    <>
      {to.map(({ path, heading, paths }) => (
        <p key={path} className="font-medium wrap-anywhere">
          To <Code>{path}</Code>
          {heading && `, under “${heading}”`}
          {paths.length > 0 && (
            <>
              , for <Code>{paths.join(', ')}</Code>
            </>
          )}
        </p>
      ))}
      <p className="text-muted line-clamp-6">
        <Prose text={before?.content ?? ''} />
      </p>
    </>
  );
}

const OFFERS: Record<OperationDetail['op'], string> = {
  add: 'Add it to',
  update: 'Change the same line in',
  remove: 'Remove it from',
  move: 'Take it out of',
};

interface CopiesProps {
  operation: OperationDetail;
  /** Null once it is decided. */
  choice: Choice | null;
  onChoose: (change: Choice) => void;
}

/** The offer to do the same in the rule files of other hosts. */
export function Copies({ operation: { op, copies, in_copies, state }, choice, onChoose }: CopiesProps): ReactNode {
  if (copies.length === 0 || state === 'dropped') return null;
  return (
    <div className="border-t px-4 py-2.5 wrap-anywhere">
      {choice && state === 'pending' ? (
        <Checkbox
          label={`${OFFERS[op]} ${listed(copies)} too`}
          checked={choice.copies ?? in_copies}
          onChange={(event) => onChoose({ copies: event.target.checked })}
        />
      ) : (
        <p className="text-muted">
          {in_copies ? 'Also in' : 'Not in'} {listed(copies)}.
        </p>
      )}
    </div>
  );
}
