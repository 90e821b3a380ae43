import type { ReactNode } from 'react';
import type { AgentsSelection, OutlineEntry, SelectionReason, SnapshotResult } from '#shared/snapshot';
import { Badge, type Tone } from '../../../ui/badge';
import { Rows } from '../../../ui/card';
import { classes } from '../../../ui/classes';
import { count, plural } from '../../../ui/format';
import { Meter } from '../../../ui/meter';
import { Prose } from '../../../ui/prose';
import { Empty, Notice } from '../../../ui/states';

const OUTCOMES: Record<OutlineEntry['outcome'], [label: string, tone: Tone]> = {
  loaded: ['Loaded', 'good'],
  cut: ['Cut short', 'warn'],
  no_room: ['No room', 'warn'],
  indexed: ['Not loaded', 'neutral'],
};

const REASONS: Record<SelectionReason, string> = {
  head: 'near the top',
  focus_match: 'matches the focus',
  path_match: 'matches the path',
  parent_context: 'heads a match',
};

const MOST_ROWS = 300;

function SectionRow({ entry }: { entry: OutlineEntry }): ReactNode {
  const [label, tone] = OUTCOMES[entry.outcome];
  return (
    <li className="grid grid-cols-[5.25rem_minmax(0,1fr)_auto] gap-x-3 px-4 py-2">
      <div>
        <Badge tone={tone}>{label}</Badge>
      </div>
      <p className="wrap-anywhere" style={{ paddingLeft: `${Math.max(0, entry.heading_level - 1) * 0.75}rem` }}>
        <span className={classes('mr-2', entry.outcome !== 'indexed' && 'font-medium')}>
          <Prose text={entry.heading} />
        </span>
        <span className="text-muted">{entry.reasons.map((reason) => REASONS[reason]).join(', ')}</span>
      </p>
      <p className="text-muted tabular-nums">
        <span className="max-sm:hidden">line {count(entry.line)} · </span>
        {count(entry.bytes)} B
      </p>
    </li>
  );
}

function Coverage({ selection }: { selection: AgentsSelection }): ReactNode {
  const { chars_selected: selected, chars_omitted: omitted } = selection;
  return (
    <div className="flex flex-col gap-2 px-4 py-3">
      <p className="text-muted flex items-center gap-2.5">
        <Meter share={selected / (selected + omitted)} />
        {omitted === 0
          ? 'The whole file is loaded.'
          : `${count(selected)} of ${plural(selected + omitted, 'character')} are loaded. A focus or a path chooses more.`}
      </p>
      {selection.parse_fallback && (
        <Notice tone="warn">The headings could not be indexed. Look for a code fence that never closes.</Notice>
      )}
      {selection.source_scan_truncated && <Notice tone="warn">The file is too long to be searched to its end.</Notice>}
    </div>
  );
}

export function SelectionAudit({ result: { document, outline } }: { result: SnapshotResult }): ReactNode {
  const selection = document.sources.find(({ kind }) => kind === 'agents')?.selection;
  if (!selection || outline.length === 0) {
    return (
      <Empty title="The snapshot has no instructions">
        They come from an AGENTS.md at the root, which must be a text file and not a link.
      </Empty>
    );
  }
  const shown = outline.filter(({ outcome }, index) => index < MOST_ROWS || outcome === 'loaded');
  return (
    <>
      <Coverage selection={selection} />
      <Rows label="Sections of AGENTS.md">
        {shown.map((entry) => (
          <SectionRow key={entry.line} entry={entry} />
        ))}
      </Rows>
      {shown.length < outline.length && (
        <p className="text-muted border-t px-4 py-2.5">{count(outline.length - shown.length)} more are not loaded.</p>
      )}
    </>
  );
}
