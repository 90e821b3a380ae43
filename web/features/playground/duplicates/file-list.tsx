import { useState, type ReactNode } from 'react';
import type { AnalyzedSource, Manifest } from '#shared/optimize';
import { Badge } from '../../../ui/badge';
import { Button } from '../../../ui/button';
import { Card, Rows } from '../../../ui/card';
import { count } from '../../../ui/format';
import { Code } from '../../../ui/prose';

const FIRST_ROWS = 8;

function FileLine({ source: { path, bytes, reason } }: { source: AnalyzedSource }): ReactNode {
  return (
    <p className="flex items-start gap-2">
      {reason === 'exact_duplicate' && <Badge tone="accent">Exact copy</Badge>}
      {reason === 'verified_compiler_projection' && <Badge tone="good">Compiled</Badge>}
      <span className="min-w-0 flex-1">
        <Code>{path}</Code>
      </span>
      <span className="text-muted shrink-0 tabular-nums">
        {reason !== 'retained' && bytes > 0 && '−'}
        {count(bytes)} B
      </span>
    </p>
  );
}

/** Each distinct file with its repeats under it. The most repeated come first. */
export function FileList({ report: { sources, documents } }: { report: Manifest }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const groups = documents
    .map(({ source_paths }) => source_paths.flatMap((path) => sources.find((each) => each.path === path) ?? []))
    .toSorted((a, b) => b.length - a.length);
  const shown = groups.filter((group, index) => showsAll || index < FIRST_ROWS || group.length > 1);
  return (
    <Card title="Files" note="with their repeats">
      <Rows label="Rule files">
        {shown.map((group) => (
          <li key={group[0]?.path} className="flex flex-col gap-1.5 px-4 py-2">
            {group.map((source) => (
              <FileLine key={source.path} source={source} />
            ))}
          </li>
        ))}
      </Rows>
      {shown.length < groups.length && (
        <div className="border-t px-4 py-2.5">
          <Button onClick={() => setShowsAll(true)}>Show {count(groups.length - shown.length)} more</Button>
        </div>
      )}
    </Card>
  );
}
