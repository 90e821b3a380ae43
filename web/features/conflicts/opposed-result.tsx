import type { ReactNode } from 'react';
import type { ConflictDetail, ConflictSide } from '#shared/conflicts';
import { Code, Prose } from '../../ui/prose';
import { sideName, type Plan } from './plan';

function fateOf(conflict: ConflictDetail, plan: Plan, side: ConflictSide): ReactNode {
  const { id, rule } = side;
  const last = conflict.sides.at(-1)?.id;
  const stands = plan.mode === 'both' || id === plan.side || (id !== last && plan.side !== last);
  const file = <Code>{rule?.source}</Code>;
  if (side.proposal_id) {
    const name = `The proposal of ${sideName(conflict, id)}`;
    if (plan.mode === 'both' || id === plan.side)
      return (
        <>
          {name} is written to {file}.
        </>
      );
    return `${name} ${stands ? 'stays in the queue' : 'is rejected'}.`;
  }
  if (stands) return <>The rule in {file} stays as it is.</>;
  if (!rule?.remains) return <>The rule is removed from {file}.</>;
  return (
    <>
      The rule in {file} loses that sentence. If the rest disagrees too, edit it as text instead. It becomes:
      <span className="mt-1 block border-l-2 pl-3">
        <Prose text={rule.remains} />
      </span>
    </>
  );
}

/** What becomes of each of the rules that contradict each other. */
export function OpposedResult({ conflict, plan }: { conflict: ConflictDetail; plan: Plan }): ReactNode {
  if (plan.mode === 'merge') return 'Take the side that is right, keep both if both hold, or type one rule for both.';
  return conflict.sides.map((side) => <p key={side.id}>{fateOf(conflict, plan, side)}</p>);
}
