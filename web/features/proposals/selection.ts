import type { OperationDetail, ProposalDetail, Selection } from '#shared/proposals';
import { useDraft } from '../../domain/draft';

/** What the reviewer decided about one operation. */
export interface Choice {
  isDropped?: boolean;
  /** New text, by field. */
  edits?: Record<string, string>;
  /** Whether other hosts' copies of the line change too. */
  copies?: boolean;
}

export interface Choices {
  choiceFor: (operation: OperationDetail) => Choice;
  choose: (operation: OperationDetail, change: Choice) => void;
  selection: NonNullable<Selection>;
  discard: () => void;
}

export function isPending({ status }: Pick<ProposalDetail, 'status'>): boolean {
  return status === 'proposed' || status === 'approved' || status === 'conflicted';
}

/** By entry rather than by position, so that a choice cannot slide onto another operation. */
function identityOf({ op, section, key }: OperationDetail): string {
  return `${op} ${section} ${key}`;
}

export function useChoices({ id, operations }: ProposalDetail): Choices {
  const [choices, save, discard] = useDraft<Record<string, Choice>>(`proposal.${id}`, {});
  const choiceFor = (operation: OperationDetail): Choice => choices[identityOf(operation)] ?? {};
  const included = operations.filter((operation) => operation.state === 'pending' && !choiceFor(operation).isDropped);
  return {
    choiceFor,
    choose: (operation, change) =>
      save({ ...choices, [identityOf(operation)]: { ...choiceFor(operation), ...change } }),
    selection: included.map((operation) => ({
      index: operation.index,
      value: choiceFor(operation).edits,
      copies: choiceFor(operation).copies,
    })),
    discard,
  };
}
