import { useState, type ReactNode } from 'react';
import type { FactDetail } from '#shared/facts';
import type { Operation } from '#shared/proposals';
import { CTX_SECTIONS } from '#shared/vocabulary';
import { useAction } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { AppLink, timelinePath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { NotQueued, useOpenProposal } from '../../domain/proposed-notice';
import { Button } from '../../ui/button';
import { Card, CardBody } from '../../ui/card';
import { Field, Input, TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { TEXT_LINK } from '../../ui/link-styles';
import { Marks } from './marks';

const EDITED_FIELD = {
  summary: 'text',
  gotchas: 'text',
  key_files: 'why',
  contracts: 'content',
  decisions: 'rationale',
  commands: 'command',
  rules: 'content',
} as const;

interface ActionsProps {
  fact: FactDetail['fact'];
  current: NonNullable<FactDetail['current']>;
}

function ProposeForm({ fact, current, section }: ActionsProps & { section: keyof typeof EDITED_FIELD }): ReactNode {
  const field = EDITED_FIELD[section];
  const original = section === 'rules' ? fact.content : (current.fields?.[field] ?? '');
  // The base is the wording that the edit began from, so a change made meanwhile becomes a conflict.
  const [draft, save, discard] = useDraft<{ text: string; reason: string; base: string } | null>(
    `fact.${fact.key}`,
    null,
  );
  const [isAsked, setAsked] = useState(false);
  const propose = useAction(
    (api, change: Pick<Operation, 'op' | 'value'>) =>
      api.proposals.$post({
        json: {
          ctx_path: fact.source,
          reason: draft?.reason || undefined,
          operations: [{ ...change, section, key: fact.entry_id, base: draft?.base }],
        },
      }),
    useOpenProposal(discard),
  );
  const begin = (): void => {
    setAsked(true);
    save({ text: original, reason: '', base: fact.id });
  };

  const removal = (
    <Button disabled={propose.isPending} onClick={() => propose.mutate({ op: 'remove' })}>
      Propose removal
    </Button>
  );
  const outcome = (
    <>
      <ErrorNotice error={propose.error} />
      <NotQueued result={propose.data} />
    </>
  );
  const edit = (change: Partial<NonNullable<typeof draft>>): void => {
    propose.reset();
    if (draft) save({ ...draft, ...change });
  };

  if (!draft) {
    return (
      <>
        <div className="flex flex-wrap gap-2">
          <Button onClick={begin}>Propose a change</Button>
          {current.loaded_by.length > 0 && removal}
        </div>
        {outcome}
      </>
    );
  }
  return (
    <div className="flex flex-col gap-2.5 border-t pt-3">
      <Field label={`New ${field}`}>
        {(id) => (
          <TextArea
            id={id}
            ref={isAsked ? focusAtEnd : undefined}
            rows={5}
            value={draft.text}
            onChange={(event) => edit({ text: event.target.value })}
          />
        )}
      </Field>
      <Field label="Reason">
        {(id) => <Input id={id} value={draft.reason} onChange={(event) => edit({ reason: event.target.value })} />}
      </Field>
      {outcome}
      <div className="flex flex-wrap gap-2">
        <Button
          variant="primary"
          disabled={propose.isPending || draft.text === original}
          onClick={() => propose.mutate({ op: 'update', value: { [field]: draft.text } })}
        >
          Propose
        </Button>
        {removal}
        <Button
          onClick={() => {
            propose.reset();
            discard();
          }}
        >
          Cancel
        </Button>
      </div>
    </div>
  );
}

export function FactActions({ fact, current }: ActionsProps): ReactNode {
  // A decision may also come from a planning document, which ctxkit does not write.
  const section =
    fact.section === 'rules'
      ? fact.section
      : CTX_SECTIONS.find((name) => name === fact.section && /(^|\/)\.ctx$/.test(fact.source));
  return (
    <Card
      title="Change"
      actions={
        section && (
          <AppLink to={timelinePath(fact.source)} className={TEXT_LINK}>
            File history
          </AppLink>
        )
      }
    >
      <CardBody className="flex flex-col gap-2.5">
        <Marks factKey={fact.key} current={current} />
        {section && <ProposeForm fact={fact} current={current} section={section} />}
      </CardBody>
    </Card>
  );
}
