import type { CSSProperties, ReactNode } from 'react';
import type { RuleOutcome } from '#shared/rules';
import type { SessionEvent } from '#shared/sessions';
import { dayOf } from '../../domain/dates';
import { EVENT_NAMES, isToolCall } from '../../domain/event-text';
import { Card } from '../../ui/card';
import { classes } from '../../ui/classes';

// A lunch break must not squeeze the work into a corner, nor a burst of calls hide each other.
const SHORTEST_GAP_MS = 3000;
const LONGEST_GAP_MS = 180_000;
/** In hundredths of the axis. */
const LABEL_GAP = 24;

interface Lane {
  name: string;
  has: (event: SessionEvent) => boolean;
  shape: (event: SessionEvent) => string;
}

const LANES: Lane[] = [
  { name: 'Prompts', has: ({ kind }) => kind === 'prompt', shape: () => 'bg-accent size-2.5 rounded-full' },
  {
    name: 'Served',
    has: ({ served_facts }) => served_facts > 0,
    shape: ({ served_facts }) =>
      classes('bg-accent/60 w-2 rounded-sm', served_facts > 6 ? 'h-4.5' : served_facts > 2 ? 'h-3' : 'h-2'),
  },
  {
    name: 'Tools',
    has: isToolCall,
    shape: ({ failed }) => (failed ? 'bg-warn h-4 w-1 rounded-full' : 'bg-muted/60 h-2.5 w-0.75 rounded-full'),
  },
  {
    name: 'Evidence',
    has: ({ evidence_facts }) => evidence_facts > 0,
    shape: () => 'bg-good-solid size-2 rounded-full',
  },
  { name: 'Commits', has: ({ kind }) => kind === 'commit', shape: () => 'bg-ink size-2 rotate-45' },
];

/** From 0 to 100. */
function positionsOf(events: SessionEvent[]): number[] {
  let elapsed = 0;
  const offsets = events.map(({ created_at }, index) => {
    const gap = Date.parse(created_at) - Date.parse(events[index - 1]?.created_at ?? created_at);
    elapsed += index === 0 ? 0 : Math.min(LONGEST_GAP_MS, Math.max(SHORTEST_GAP_MS, gap));
    return elapsed;
  });
  return offsets.map((offset) => (elapsed === 0 ? 0 : (100 * offset) / elapsed));
}

/** The events whose time stands on the axis: the last, and others that are far enough apart to be read. */
function labelledAmong(positions: number[]): Set<number> {
  const labelled = new Set([positions.length - 1]);
  let next = 0;
  for (const [index, position] of positions.entries()) {
    if (position < next || position > (positions.at(-1) ?? 0) - LABEL_GAP) continue;
    labelled.add(index);
    next = position + LABEL_GAP;
  }
  return labelled;
}

/** The axis of a shorter session would repeat one minute. */
const BRIEF_MS = 5 * 60_000;

function clockTime(iso: string, hasSeconds = true): string {
  return new Date(iso).toLocaleTimeString(undefined, {
    hour: '2-digit',
    minute: '2-digit',
    second: hasSeconds ? '2-digit' : undefined,
    hourCycle: 'h23',
  });
}

function dayAndTime(iso: string): string {
  return `${new Date(iso).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })}\n${clockTime(iso, false)}`;
}

/** Marks that would cover each other are drawn once, so that a long session stays quick. */
const PLACES = 400;

function marksOf({ has, shape }: Lane, events: SessionEvent[], positions: number[]): [SessionEvent, index: number][] {
  const marks = new Map<string, [SessionEvent, number]>();
  for (const [index, event] of events.entries())
    if (has(event))
      marks.set(`${Math.round(((positions[index] ?? 0) * PLACES) / 100)} ${shape(event)}`, [event, index]);
  return [...marks.values()];
}

interface SwimlanesProps {
  events: SessionEvent[];
  breaks: RuleOutcome[];
  selected: number;
  onSelect: (event: SessionEvent) => void;
}

/** The session at a glance. The event list says the same to a keyboard or a screen reader. */
export function Swimlanes({ events, breaks, selected, onSelect }: SwimlanesProps): ReactNode {
  const positions = positionsOf(events);
  const isBrief = Date.parse(events.at(-1)?.created_at ?? '') - Date.parse(events[0]?.created_at ?? '') < BRIEF_MS;
  const isOneDay =
    new Set([events[0], events.at(-1)].map((event) => dayOf(new Date(event?.created_at ?? 0)))).size === 1;
  const reasons = new Map(
    breaks.map(({ event_id, source, line, reason }) => [event_id, `\n${source}:${line} ${reason}`]),
  );
  const broken: Lane = {
    name: 'Breaks',
    has: ({ id }) => reasons.has(id),
    shape: () => 'bg-bad-solid size-2.5 rounded-xs',
  };
  const lanes = [...LANES, broken].filter(({ name, has }) => !['Commits', 'Breaks'].includes(name) || events.some(has));
  const at = (index: number): CSSProperties => ({ left: `${positions[index]}%` });
  const turnStart = Math.max(
    0,
    events.findLastIndex(({ kind }, index) => kind === 'prompt' && index <= selected),
  );
  const nextTurn = events.findIndex(({ kind }, index) => kind === 'prompt' && index > selected);
  const [from = 0, to = 100] = [positions[turnStart], positions[nextTurn === -1 ? events.length - 1 : nextTurn - 1]];
  const labelled = labelledAmong(positions);

  return (
    <Card>
      <div aria-hidden className="text-muted flex gap-6 py-3.5 pr-8 pl-4 text-xs">
        <div>
          {lanes.map(({ name }) => (
            <p key={name} className="leading-6">
              {name}
            </p>
          ))}
        </div>
        <div className="relative mb-5 min-w-0 flex-1">
          <div
            className="bg-accent-soft absolute inset-y-0 -mx-3 box-content rounded-lg px-3"
            style={{ left: `${from}%`, width: `${to - from}%` }}
          />
          <div className="bg-accent/40 absolute inset-y-0 w-px" style={at(selected)} />
          {lanes.map((lane) => (
            <div key={lane.name} className="relative h-6">
              <div className="absolute -inset-x-3 top-1/2 border-t" />
              {marksOf(lane, events, positions).map(([event, index]) => (
                <button
                  key={event.id}
                  type="button"
                  tabIndex={-1}
                  aria-label={event.summary}
                  title={`${clockTime(event.created_at)} ${EVENT_NAMES[event.kind]} ${event.summary}${reasons.get(event.id) ?? ''}`}
                  onClick={() => onSelect(event)}
                  style={at(index)}
                  className="absolute inset-y-0 grid w-3 -translate-x-1/2 place-items-center"
                >
                  <span className={lane.shape(event)} />
                </button>
              ))}
            </div>
          ))}
          {events.map(
            ({ id, kind, created_at }, index) =>
              (kind === 'compaction' || labelled.has(index)) && (
                <span key={id}>
                  {kind === 'compaction' && (
                    <span
                      style={at(index)}
                      className="border-muted pointer-events-none absolute inset-y-0 border-l border-dashed pl-1 leading-3"
                    >
                      <span className="relative -top-2.5 max-sm:hidden">compacted</span>
                    </span>
                  )}
                  {labelled.has(index) && (
                    <span
                      style={at(index)}
                      className="absolute top-full mt-1 -translate-x-1/2 text-center leading-3 whitespace-pre"
                    >
                      {isOneDay ? clockTime(created_at, isBrief) : dayAndTime(created_at)}
                    </span>
                  )}
                </span>
              ),
          )}
        </div>
      </div>
    </Card>
  );
}
