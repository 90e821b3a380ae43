import type { ReactNode } from 'react';
import { MODES } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { ErrorNotice } from '../../domain/page';
import { offerOmitted, SaveExpectation } from '../../domain/save-expectation';
import { Card, CardBody } from '../../ui/card';
import { Field, Select, TextArea, type Choice } from '../../ui/fields';
import { Empty, Loading } from '../../ui/states';
import { PackPreview } from './pack-preview';
import { PackWhy } from './pack-why';
import { TypedField } from './typed-field';

const MODE_CHOICES: Choice[] = [['', 'From the config'], ...MODES.map((mode): Choice => [mode, mode])];

const FORM = ['request', 'budget', 'cwd', 'files'];

export function PackTab(): ReactNode {
  const [read, change] = useAddress();
  const request = useTypedText('request', FORM);
  const budget = useTypedText('budget', FORM);
  const cwd = useTypedText('cwd', FORM);
  const files = useTypedText('files', FORM);
  const input = {
    request: request.settled,
    budget: budget.settled.trim() || undefined,
    cwd: cwd.settled.trim() || undefined,
    files: files.settled.split(',').flatMap((file) => file.trim() || []),
    mode: MODES.find((mode) => mode === read('mode')),
    preview: true,
  };
  const hasRequest = input.request.trim() !== '';
  const { data, error } = useApi(['preview', input], (api) => api['context-pack'].$post({ json: input }), {
    enabled: hasRequest,
    keepPrevious: true,
  });
  const hasNoFacts = useApi(['any-fact'], (api) => api.facts.$get({ query: { limit: 1 } })).data?.total === 0;
  const served = data?.pack.items
    .toSorted((a, b) => b.score - a.score)
    .map((item) => ({ ...item, standing: 'Served' }));
  const offered = [...(served ?? []), ...(data?.pack.omitted.map(offerOmitted) ?? [])];
  const saving = <SaveExpectation key={input.request} asked={input} facts={offered} />;

  return (
    <>
      <Card>
        <CardBody className="flex flex-col gap-3">
          <Field label="Request">
            {(id) => (
              <TextArea
                id={id}
                rows={2}
                placeholder="What would you ask an agent to do?"
                value={request.text}
                onChange={(event) => request.setText(event.target.value)}
                className="text-[0.9375rem]/6"
              />
            )}
          </Field>
          <div className="grid grid-cols-2 gap-3 lg:grid-cols-[9rem_1fr_2fr_11rem]">
            <TypedField label="Budget" placeholder="From the config" typed={budget} />
            <TypedField label="Folder" placeholder="Repository root" typed={cwd} />
            <TypedField label="Files" placeholder="a.ts, src/b.ts" typed={files} />
            <Field label="Mode">
              {(id) => (
                <Select
                  id={id}
                  choices={MODE_CHOICES}
                  value={input.mode ?? ''}
                  onChange={(event) => change({ mode: event.target.value })}
                />
              )}
            </Field>
          </div>
        </CardBody>
      </Card>
      {hasNoFacts && !hasRequest && <Bootstrap />}
      {!hasNoFacts && !hasRequest && (
        <Card>
          <Empty title="Type a request">Try a task from your tracker, a file name or a pasted stack trace.</Empty>
        </Card>
      )}
      {hasRequest && <ErrorNotice error={error} />}
      {hasRequest && !error && <PackWhy asked={input} />}
      {hasRequest && (data ? <PackPreview result={data} action={saving} /> : !error && <Loading />)}
    </>
  );
}
