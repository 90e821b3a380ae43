import { ListChecks } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FactSummary, OmittedItem } from '#shared/packs';
import type { ExpectedRequest, SavedExpectation } from '#shared/replay';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { UnifiedDiff } from '../ui/diff';
import { Field, Input, Select, type Choice } from '../ui/fields';
import { Code } from '../ui/prose';
import { Notice } from '../ui/states';
import { useDraft } from './draft';
import { FactContent } from './fact-text';
import { ErrorNotice } from './page';
import { OMISSIONS } from './wording';

/** A fact that an expectation could name. */
export interface Offered extends Pick<FactSummary, 'key' | 'section' | 'content' | 'source'> {
  standing: string;
  side?: 'must' | 'must_not';
}

interface Props {
  asked: Omit<ExpectedRequest, 'budget'> & { budget?: number | string };
  facts: Offered[];
}

const SIDES: Choice[] = [
  ['', 'Either way'],
  ['must', 'Must get'],
  ['must_not', 'Must not get'],
];

export function offerOmitted({ content_preview, reason, ...place }: OmittedItem): Offered {
  return { ...place, content: content_preview, standing: OMISSIONS[reason] };
}

/** Outlines and work items are made for one request, and an ignored fact has no key. */
function nameable(facts: Offered[]): Offered[] {
  return facts.filter(
    ({ key, section }, index) =>
      key !== '' &&
      !/^(outline|work|history)$/.test(section) &&
      facts.findIndex((other) => other.key === key) === index,
  );
}

function Saved({ saved: { path, diff, result } }: { saved: SavedExpectation }): ReactNode {
  return (
    <>
      <output className="block">
        {diff === '' ? 'It was already in' : 'Saved in'} <Code>{path}</Code>
        {result.passed ? ', and it passes.' : '.'} Commit the file, and run <Code>ctxkit replay --check</Code> in CI.
      </output>
      {!result.passed && <Notice tone="warn">It fails today. {result.failures.join(' ')}</Notice>}
      {diff !== '' && (
        <div className="overflow-hidden rounded-lg border">
          <UnifiedDiff diff={diff} />
        </div>
      )}
    </>
  );
}

function FactChoice({
  fact,
  side,
  onChange,
}: {
  fact: Offered;
  side: string;
  onChange: (side: string) => void;
}): ReactNode {
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="line-clamp-2">
          <FactContent fact={fact} />
        </p>
        <p className="text-muted truncate text-xs/5">
          {fact.standing} · <span className="font-mono">{fact.source}</span>
        </p>
      </div>
      <Select
        aria-label={fact.content}
        choices={SIDES}
        value={side}
        onChange={(event) => onChange(event.target.value)}
        className="shrink-0"
      />
    </li>
  );
}

/** A button, and the dialog in which a person picks the facts that this request must and must not get. */
export function SaveExpectation({ asked, facts: offered }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [name, setName] = useDraft(`expectation.${asked.request.slice(0, 200)}`, '');
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const facts = nameable(offered);
  const sideOf = ({ key, side }: Offered): string => chosen[key] ?? side ?? '';
  const keysOn = (side: string): string[] => facts.filter((fact) => sideOf(fact) === side).map(({ key }) => key);
  const sides = { must: keysOn('must'), must_not: keysOn('must_not') };
  const save = useAction((api) =>
    api.expectations.$post({ json: { ...asked, name: name.trim() || undefined, ...sides } }),
  );
  const close = (): void => {
    setOpen(false);
    save.reset();
  };

  return (
    <>
      <Button disabled={facts.length === 0} onClick={() => setOpen(true)}>
        <ListChecks /> Save as expectation
      </Button>
      {isOpen && (
        <Dialog label="Save as expectation" onClose={close}>
          <div className="flex flex-col gap-3 p-4">
            <h2 className="font-semibold">Save as expectation</h2>
            {save.data ? (
              <Saved saved={save.data} />
            ) : (
              <>
                <p className="text-muted line-clamp-2 wrap-anywhere">
                  What should “{asked.request}” always get, or never?
                </p>
                <ul aria-label="Facts" className="max-h-[42vh] divide-y overflow-y-auto rounded-lg border">
                  {facts.map((fact) => (
                    <FactChoice
                      key={fact.key}
                      fact={fact}
                      side={sideOf(fact)}
                      onChange={(side) => setChosen({ ...chosen, [fact.key]: side })}
                    />
                  ))}
                </ul>
                <Field label="Name">
                  {(id) => (
                    <Input
                      id={id}
                      placeholder="Optional"
                      value={name}
                      onChange={(event) => setName(event.target.value)}
                    />
                  )}
                </Field>
                <ErrorNotice error={save.error} />
              </>
            )}
            <div className="flex gap-2">
              {!save.data && (
                <Button
                  variant="primary"
                  disabled={save.isPending || sides.must.length + sides.must_not.length === 0}
                  onClick={() => save.mutate()}
                >
                  Save
                </Button>
              )}
              <Button onClick={close}>{save.data ? 'Close' : 'Cancel'}</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
