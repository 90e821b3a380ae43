import type { ReactNode } from 'react';
import type { FactExplanation } from '#shared/packs';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { FactText } from '../../domain/fact-text';
import { ErrorNotice } from '../../domain/page';
import { OMISSIONS } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, CardBody, Rows } from '../../ui/card';
import { TypedField } from './typed-field';

const MOST_OFFERED = 5;
/** An id, a key or a file and line, which need no search. */
const REFERENCE = /^(f-[0-9a-f]{6,12}|\S+#\w+\/.+|\S+:\d+)$/;

function Answer({ why: { fact, reason, explanation, with_prompt } }: { why: FactExplanation }): ReactNode {
  const standing = reason === 'UNRELATED' ? 'Unrelated' : reason && OMISSIONS[reason];
  return (
    <div className="grid gap-x-4 gap-y-2 md:grid-cols-[7rem_minmax(0,1fr)_minmax(0,1fr)]">
      <div>
        <Badge tone={standing ? 'warn' : 'good'}>{standing ?? 'Served'}</Badge>
      </div>
      <div>
        <FactText fact={{ ...fact, content: fact.content || 'Hidden by an ignore policy.' }} />
      </div>
      <output className="block break-words">
        <span className="block">{explanation}</span>
        <span className="text-muted block">A hook would {with_prompt ? '' : 'not '}send it with this prompt.</span>
      </output>
    </div>
  );
}

function Finder({ onChoose }: { onChoose: (reference: string) => void }): ReactNode {
  const typed = useTypedText('find');
  const query = typed.settled.trim();
  const isReference = REFERENCE.test(query);
  const { data, error } = useApi(
    ['why-search', query],
    (api) => api.find.$get({ query: { text: query.slice(0, 500), limit: MOST_OFFERED } }),
    { enabled: query !== '' && !isReference, keepPrevious: true },
  );
  const found = query === '' || isReference ? undefined : data?.facts;
  return (
    <>
      <CardBody className="flex flex-col items-start gap-2 *:first:w-full">
        <TypedField label="Fact" placeholder="Some of its words, its id, or AGENTS.md:12" typed={typed} />
        <ErrorNotice error={error} />
        {isReference && <Button onClick={() => onChoose(query)}>Ask why</Button>}
        {found?.length === 0 && <p className="text-muted">No fact has these words.</p>}
      </CardBody>
      {found && found.length > 0 && (
        <Rows label="Facts with these words">
          {found.map((fact) => (
            <li key={fact.id} className="flex items-start gap-4 px-4 py-2.5">
              <div className="min-w-0 flex-1">
                <FactText fact={fact} />
              </div>
              <Button onClick={() => onChoose(fact.key)}>Ask why</Button>
            </li>
          ))}
        </Rows>
      )}
    </>
  );
}

/** Asks about one fact, whether or not the pack lists it. `asked` is the request as the pack was previewed. */
export function PackWhy({ asked }: { asked: { request: string } }): ReactNode {
  const [read, change] = useAddress();
  const why = read('why');
  const json = { ...asked, why, preview: true };
  const { data, error } = useApi(['why', json], (api) => api['context-pack'].$post({ json }), {
    enabled: why !== '',
    keepPrevious: true,
  });
  const another = why !== '' && <Button onClick={() => change({ why: '' })}>Another fact</Button>;
  return (
    <Card title="Why this fact, or why not" actions={another}>
      {why === '' ? (
        <Finder onChoose={(reference) => change({ why: reference })} />
      ) : (
        <CardBody>{error ? <ErrorNotice error={error} /> : data?.why && <Answer why={data.why} />}</CardBody>
      )}
    </Card>
  );
}
