import type { ReactNode } from 'react';
import type { DependencySource, PhaseNode, PlanResult } from '#shared/plan';
import { useAddress } from '../../../domain/address';
import { Button } from '../../../ui/button';
import { Card } from '../../../ui/card';
import { classes } from '../../../ui/classes';
import { count, plural } from '../../../ui/format';
import { Empty } from '../../../ui/states';

const ROW_HEIGHT = 48;
const GUTTER = 84;
const DOT_X = GUTTER - 14;
/** With more phases than this, those that do not feed the current one are folded away. */
const MOST_UNFOLDED = 12;

const SOURCES: Record<DependencySource, string> = {
  requires: 'summaries’ requires',
  affects: 'summaries’ affects',
  plan: 'plans',
  roadmap: 'the roadmap',
  order: 'the order of phases (dashed), since nothing names one',
};

function middleOf(row: number): number {
  return (row + 0.5) * ROW_HEIGHT;
}

/** An arc bows further out the more rows it spans, and never leaves the gutter. */
function arc(from: number, to: number): string {
  const span = Math.abs(to - from);
  const x = DOT_X - (GUTTER * span) / (span + 2.5);
  return `M${DOT_X} ${middleOf(from)}C${x} ${middleOf(from)} ${x} ${middleOf(to)} ${DOT_X} ${middleOf(to)}`;
}

function dotOf({ distance }: PhaseNode): string {
  if (distance === null) return 'fill-card stroke-idle';
  return distance <= 1 ? 'fill-accent stroke-accent' : 'fill-card stroke-accent';
}

/** Decoration: each row says the same in words. */
function Arcs({ phases }: { phases: PhaseNode[] }): ReactNode {
  const rows = new Map(phases.map(({ number }, row) => [number, row]));
  return (
    <svg aria-hidden width={GUTTER} height={phases.length * ROW_HEIGHT} className="pointer-events-none absolute">
      {phases.flatMap(({ number, needs, distance }, row) =>
        needs.map(({ phase, source }) => {
          const to = rows.get(phase);
          return (
            to !== undefined && (
              <path
                key={`${number} ${phase}`}
                d={arc(row, to)}
                strokeWidth={distance === 0 ? 2 : 1.25}
                strokeOpacity={distance ? 0.5 : 1}
                strokeDasharray={source === 'order' ? '4 3' : undefined}
                className={classes('fill-none', distance === null ? 'stroke-idle' : 'stroke-accent')}
              />
            )
          );
        }),
      )}
      {phases.map((phase, row) => (
        <circle
          key={phase.number}
          cx={DOT_X}
          cy={middleOf(row)}
          r={phase.distance === 0 ? 6.5 : 4.5}
          strokeWidth={1.5}
          className={dotOf(phase)}
        />
      ))}
    </svg>
  );
}

function describe({ distance, needs }: PhaseNode): string {
  const role = distance === null ? 'Not needed' : (['Current', 'Direct'][distance] ?? `${distance} steps back`);
  return needs.length === 0 ? role : `${role} · needs ${needs.map(({ phase }) => phase).join(', ')}`;
}

/** The phases, latest first, each with an arc to those that it needs. */
export function PhaseGraph({ result, onPick }: { result: PlanResult; onPick: (phase: string) => void }): ReactNode {
  const [read, change] = useAddress();
  const { phases, loaded, dependency_sources: sources } = result;
  const feeding = phases.filter(({ distance }) => distance !== null);
  const canFold = phases.length > MOST_UNFOLDED && feeding.length < phases.length;
  const isFolded = canFold && read('phases') !== 'all';
  const shown = (isFolded ? feeding : phases).toReversed();
  const tokensOf = ({ folder }: PhaseNode): number =>
    loaded.reduce((sum, { path, tokens }) => sum + (folder && path.startsWith(`${folder}/`) ? tokens : 0), 0);

  return (
    <Card
      title="Phases"
      note="with the tokens loaded"
      actions={
        canFold && (
          <Button onClick={() => change({ phases: isFolded ? 'all' : '' }, true)}>
            {isFolded ? `Show all ${count(phases.length)}` : 'Show fewer'}
          </Button>
        )
      }
    >
      {shown.length === 0 ? (
        <Empty title="No phases yet">They appear once ROADMAP.md or the phases folder names one.</Empty>
      ) : (
        <div className="relative border-t">
          <Arcs phases={shown} />
          <ul aria-label="Phases">
            {shown.map((phase) => (
              <li key={phase.number}>
                <button
                  type="button"
                  data-row
                  title={`${phase.title}: ${plural(phase.plans.length, 'plan')}. ${describe(phase)}`}
                  aria-current={phase.distance === 0}
                  onClick={() => onPick(phase.number)}
                  style={{ height: ROW_HEIGHT, paddingLeft: GUTTER }}
                  className="hover:bg-hover aria-[current=true]:bg-accent-soft flex w-full items-center gap-3 pr-4 text-left -outline-offset-2"
                >
                  <span className="min-w-0 flex-1">
                    <span className={classes('block truncate', phase.distance === null ? 'text-muted' : 'font-medium')}>
                      {phase.number}. {phase.title}
                    </span>
                    <span className="text-muted block truncate text-xs">{describe(phase)}</span>
                  </span>
                  <span className="tabular-nums">{tokensOf(phase) > 0 && count(tokensOf(phase))}</span>
                </button>
              </li>
            ))}
          </ul>
        </div>
      )}
      {sources.length > 0 && (
        <p className="text-muted border-t px-4 py-2.5">
          Prerequisites come from {new Intl.ListFormat('en').format(sources.map((source) => SOURCES[source]))}.
        </p>
      )}
    </Card>
  );
}
