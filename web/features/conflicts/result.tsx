import type { ReactNode } from 'react';
import type { ConflictDetail, MergeSegment } from '#shared/conflicts';
import { Button } from '../../ui/button';
import { ADDED, REMOVED } from '../../ui/diff';
import { Field, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { Code } from '../../ui/prose';
import { OpposedResult } from './opposed-result';
import { picksOf, rewordedSide, sideName, type Plan } from './plan';
import { ABSENT, FieldTexts } from './sides';

interface ResultProps {
  conflict: ConflictDetail;
  plan: Plan;
  onChoose: (change: Partial<Plan>) => void;
}

function Segment({ conflict, plan, onChoose, segment }: ResultProps & { segment: MergeSegment }): ReactNode {
  if (segment.kind === 'same') return segment.text;
  if (segment.kind === 'merged')
    return segment.text === '' ? (
      <del className={REMOVED}>{segment.was}</del>
    ) : (
      <ins className={ADDED}>{segment.text}</ins>
    );
  const picks = picksOf(plan, conflict);
  return segment.options.map(({ side, text }) => (
    <button
      key={side}
      data-row
      type="button"
      aria-pressed={picks[segment.index] === side}
      onClick={() => onChoose({ picks: { ...picks, [segment.index]: side }, version: conflict.version })}
      className="aria-pressed:border-action aria-pressed:bg-action border-accent/50 hover:bg-hover mx-0.5 my-0.5 max-w-full rounded-lg border px-2.5 py-1 text-left text-sm font-medium aria-pressed:text-white"
    >
      {text === null ? '(removed)' : text.trim() || '(nothing)'} · {sideName(conflict, side)}
    </button>
  ));
}

function Typing(props: ResultProps): ReactNode {
  const {
    conflict: { fields },
    plan: { texts, earlier },
    onChoose,
  } = props;
  const first = fields.find(({ editable }) => editable);
  return (
    <>
      {fields.map((each) =>
        each.editable ? (
          <Field key={each.field} label={fields.length > 1 ? `Resolved ${each.field}` : 'Resolved text'}>
            {(id) => (
              <TextArea
                id={id}
                ref={each === first ? focusAtEnd : undefined}
                rows={4}
                value={texts?.[each.field] ?? ''}
                onChange={(event) => onChoose({ texts: { ...texts, [each.field]: event.target.value } })}
              />
            )}
          </Field>
        ) : (
          <div key={each.field}>
            <p className="text-muted text-xs/5">{each.field}</p>
            {each.merge.map((segment, index) => (
              <Segment key={index} {...props} segment={segment} />
            ))}
          </div>
        ),
      )}
      {props.conflict.kind === 'opposite' && (
        <p className="text-muted text-sm">
          This is written to <Code>{rewordedSide(props.conflict)?.rule?.source}</Code>, in place of both.
        </p>
      )}
      {earlier && (
        <Button className="self-start text-sm" onClick={() => onChoose({ texts: earlier, earlier: texts })}>
          Swap with what you typed before
        </Button>
      )}
    </>
  );
}

/** What resolving would write. */
export function Result(props: ResultProps): ReactNode {
  const { conflict, plan } = props;
  const { fields } = conflict;
  const side = conflict.sides.find(({ id }) => id === plan.side);
  const views: Record<Plan['mode'], ReactNode> = {
    merge: (
      <FieldTexts fields={fields}>
        {({ merge }) => merge.map((segment, index) => <Segment key={index} {...props} segment={segment} />)}
      </FieldTexts>
    ),
    side: side?.removed ? (
      'The entry is removed.'
    ) : (
      <FieldTexts fields={fields}>
        {(field) => field.sides.find((each) => each.side === plan.side)?.text ?? ABSENT}
      </FieldTexts>
    ),
    base:
      conflict.kind === 'git'
        ? 'Each entry that clashes goes back to the base. The rest of the merge is kept.'
        : 'The proposed changes are rejected, and the entry stays as it is.',
    both: 'Each side’s wording is kept, as an entry of its own where the section allows it.',
    text: <Typing {...props} />,
  };
  const isOpposed = conflict.kind === 'opposite' && plan.mode !== 'text';
  const view = isOpposed ? <OpposedResult conflict={conflict} plan={plan} /> : views[plan.mode];
  const hasNothingToPick = plan.mode === 'merge' && fields.length === 0;
  return (
    <div className="flex flex-col gap-2 border-y px-4 py-5 text-[0.9375rem]/7">
      {hasNothingToPick ? 'Everything merges by entry. There is nothing to choose.' : view}
    </div>
  );
}
