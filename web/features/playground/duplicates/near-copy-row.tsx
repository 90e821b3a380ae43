import type { ReactNode } from 'react';
import type { Difference, NearCopy } from '#shared/optimize';
import { useApi } from '../../../api/queries';
import { ErrorNotice } from '../../../domain/page';
import { Badge } from '../../../ui/badge';
import { WordDiff } from '../../../ui/diff';
import { count, percent, plural } from '../../../ui/format';
import { Code } from '../../../ui/prose';

function lines(first: number, length: number): string {
  return length === 1 ? `line ${first}` : `lines ${first}–${first + length - 1}`;
}

function placeOf({ line, line_count, original_line, original_line_count }: Difference): string {
  const [here, there] = [lines(line, line_count), lines(original_line, original_line_count)];
  if (line_count === 0) return `Lacks ${there} of the original`;
  return original_line_count === 0 ? `Adds ${here}` : `Differs at ${here}, from ${there} of the original`;
}

function Differences({ copy: { path, original_path } }: { copy: NearCopy }): ReactNode {
  const query = { path, original_path };
  const { data, error } = useApi(['differences', query], (api) => api.optimize.differences.$get({ query }));
  const unlisted = data ? data.differences_total - data.differences.length : 0;
  return (
    <div className="flex flex-col gap-3 border-t px-4 py-3">
      <ErrorNotice error={error} />
      {!data && !error && <output className="text-muted">Comparing…</output>}
      {data?.differences_total === 0 && (
        <p className="text-muted">Only line ends, a byte order mark or a redacted secret differ.</p>
      )}
      {data?.differences.map((difference) => (
        <div key={`${difference.line}:${difference.original_line}`}>
          <p className="text-muted mb-1 text-xs">{placeOf(difference)}</p>
          <p className="font-mono text-xs/5">
            <WordDiff segments={difference.segments} />
          </p>
        </div>
      ))}
      {unlisted > 0 && <p className="text-muted">And {count(unlisted)} more.</p>}
    </div>
  );
}

interface NearCopyRowProps {
  copy: NearCopy;
  isOpen: boolean;
  onOpen: () => void;
}

export function NearCopyRow({ copy, isOpen, onOpen }: NearCopyRowProps): ReactNode {
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={onOpen}
        className="hover:bg-hover aria-expanded:bg-page flex w-full flex-wrap items-start gap-x-3 gap-y-1 px-4 py-2.5 text-left"
      >
        <span className="min-w-0 flex-1 basis-56">
          <Code>{copy.path}</Code>
          <span className="text-muted block">
            {percent(copy.similarity)} like <Code>{copy.original_path}</Code>
          </span>
        </span>
        {copy.drifted ? (
          <Badge tone="warn">{plural(copy.differences_total, 'difference')}</Badge>
        ) : (
          <Badge>Same wording</Badge>
        )}
      </button>
      {isOpen && <Differences copy={copy} />}
    </li>
  );
}
