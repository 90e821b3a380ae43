import type { ReactNode } from 'react';
import type { FactDetail } from '#shared/facts';
import { FactContent } from '../../domain/fact-text';
import { Badge } from '../../ui/badge';
import { Card, CardBody, Details, Rows } from '../../ui/card';
import { count, plural } from '../../ui/format';
import { Meter } from '../../ui/meter';
import { Code } from '../../ui/prose';
import { Time } from '../../ui/time';

function codeList(values: string[] = []): ReactNode {
  return values.length > 0 && <Code>{values.join(', ')}</Code>;
}

function scopeOf({ globs, folder }: NonNullable<FactDetail['current']>): ReactNode {
  return codeList(globs) || (folder === '' ? 'The whole repository' : <Code>{folder}/</Code>);
}

export function About({ detail: { fact, current, usage } }: { detail: FactDetail }): ReactNode {
  return (
    <Card title="About">
      <CardBody>
        <Details
          rows={[
            ['Covers', current && scopeOf(current)],
            ['Names', codeList(current?.files)],
            ['Tags', codeList(current?.tags)],
            ['Owner', current?.fields?.owner],
            ['Verified', current?.fields?.verified_at],
            [
              'Marked',
              usage.helpful + usage.harmful > 0 && `helpful ${count(usage.helpful)}, harmful ${count(usage.harmful)}`,
            ],
            ['Id', codeList([fact.id])],
            ['Key', codeList([fact.key])],
          ]}
        />
      </CardBody>
    </Card>
  );
}

export function Revisions({ detail: { fact, current, revisions, leaves_trace } }: { detail: FactDetail }): ReactNode {
  // The present wording alone would only repeat the rest of the page.
  if (revisions.every(({ id }) => id === fact.id)) return null;
  return (
    <Card title="Wordings served">
      <Rows label="Wordings">
        {revisions.map(({ id, content, first_seen_at, served, used }) => (
          <li key={id} className="flex flex-col gap-1 px-4 py-2.5">
            <p className="text-muted flex justify-between">
              <span>
                Since <Time at={first_seen_at} />
              </span>
              {current && id === fact.id && <Badge tone="accent">current</Badge>}
            </p>
            <p className="line-clamp-4">
              <FactContent fact={{ section: fact.section, content }} />
            </p>
            <p className="text-muted flex items-center gap-3">
              {leaves_trace ? (
                <>
                  <Meter share={used / Math.max(1, served)} />
                  used {count(used)} of {count(served)}
                </>
              ) : (
                `served ${plural(served, 'time')}${used > 0 ? `, used ${count(used)}` : ''}`
              )}
            </p>
          </li>
        ))}
      </Rows>
    </Card>
  );
}
