import type { ReactNode } from 'react';
import type { ConflictDetail, ConflictField, ConflictSide, Share } from '#shared/conflicts';
import { AppLink, factPath, proposalPath } from '../../domain/links';
import { OPPOSITIONS } from '../../domain/wording';
import { Badge, type Tone } from '../../ui/badge';
import { Button } from '../../ui/button';
import { classes } from '../../ui/classes';
import { WordDiff } from '../../ui/diff';
import { QUIET_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { sideName, type Plan } from './plan';

export function FieldTexts({
  fields,
  children,
}: {
  fields: ConflictField[];
  children: (field: ConflictField) => ReactNode;
}): ReactNode {
  return fields.map((field) => (
    <div key={field.field} className="wrap-anywhere whitespace-pre-wrap">
      {(fields.length > 1 || field.field.includes('/')) && <p className="text-muted text-xs/5">{field.field}</p>}
      {children(field)}
    </div>
  ));
}

const SHARES: Record<Share, [Tone, string]> = {
  all: ['good', 'Taken'],
  part: ['accent', 'Merged in'],
  none: ['neutral', 'Not taken'],
};

export const ABSENT = <span className="text-muted">Not there</span>;

interface PanelProps {
  name: string;
  about: ReactNode;
  reason?: string | null;
  footer: ReactNode;
  isBase?: boolean;
  children: ReactNode;
}

function Panel({ name, about, reason, footer, isBase, children }: PanelProps): ReactNode {
  return (
    <section aria-label={name} className={classes('flex min-w-0 flex-col rounded-xl border', !isBase && 'bg-card')}>
      <div className="border-b px-4 py-2.5">
        <h2 className="truncate font-semibold">{name}</h2>
        <p className="text-muted wrap-anywhere">{about}</p>
        {reason && <p className="mt-1 wrap-anywhere whitespace-pre-wrap">{reason}</p>}
      </div>
      <div className="flex min-h-24 flex-1 flex-col gap-2 px-4 py-3.5 text-[0.875rem]/6">{children}</div>
      {footer && <div className="flex items-center gap-2.5 border-t px-4 py-2.5">{footer}</div>}
    </section>
  );
}

interface SidesProps {
  conflict: ConflictDetail;
  /** Null once it is resolved. */
  plan: Plan | null;
  onChoose: (change: Partial<Plan>) => void;
}

function SidePanel({
  conflict,
  plan,
  onChoose,
  side,
  position,
}: SidesProps & { side: ConflictSide; position: number }): ReactNode {
  const { id, branch, title, proposal_id, edited_files, removed, reason, taken, rule } = side;
  // A proposal with no title of its own is called by the start of its reason.
  const isTitled = !reason?.replaceAll(/\s+/g, ' ').startsWith(title.replace(/…$/, ''));
  const about = (
    <>
      {branch && (
        <>
          <Code>{branch}</Code> ·{' '}
        </>
      )}
      {proposal_id ? (
        <AppLink to={proposalPath(proposal_id)} className={QUIET_LINK}>
          {isTitled ? `“${title}”` : 'Proposal'}
        </AppLink>
      ) : rule?.fact_key ? (
        <AppLink to={factPath(rule.fact_key)} className={QUIET_LINK}>
          Already in the file
        </AppLink>
      ) : isTitled ? (
        title
      ) : (
        'Already in the file'
      )}
    </>
  );
  const footer = plan && (
    <>
      <Button
        shortcut={position < 9 ? String(position + 1) : undefined}
        aria-pressed={plan.mode === 'side' && plan.side === id}
        onClick={() => onChoose({ mode: 'side', side: id })}
      >
        Take this side
      </Button>
      {edited_files[0] && (
        <span className="text-muted truncate">
          Edited <Code>{edited_files[0].split('/').at(-1)}</Code>
        </span>
      )}
    </>
  );
  const outcome = taken && conflict.status === 'resolved' && (
    <Badge tone={SHARES[taken][0]}>{rule && taken === 'part' ? 'Reworded' : SHARES[taken][1]}</Badge>
  );
  return (
    <Panel name={sideName(conflict, id)} about={about} reason={reason} footer={footer ?? outcome}>
      {rule && position < conflict.sides.length - 1 && (
        <p>
          <Badge tone="bad">{OPPOSITIONS[rule.opposition]}</Badge>
        </p>
      )}
      {removed && (
        <p>
          <Badge tone="bad">Removes it</Badge>
        </p>
      )}
      <FieldTexts fields={conflict.fields}>
        {(field) => {
          const { text, segments = [] } = field.sides.find((each) => each.side === id) ?? {};
          if (rule) return <Prose text={text ?? ''} />;
          return segments.length > 0 ? <WordDiff segments={segments} /> : ABSENT;
        }}
      </FieldTexts>
    </Panel>
  );
}

/** Every side beside the text that they started from. With two, the base stands between them. */
export function Sides(props: SidesProps): ReactNode {
  const { conflict, plan, onChoose } = props;
  const panels = conflict.sides.map((side, position) => (
    <SidePanel key={side.id} {...props} side={side} position={position} />
  ));
  if (conflict.kind === 'opposite') return <div className="grid gap-3.5 lg:grid-cols-2">{panels}</div>;
  const keepBase = plan && (
    <Button shortcut="0" aria-pressed={plan.mode === 'base'} onClick={() => onChoose({ mode: 'base' })}>
      Take neither
    </Button>
  );
  const base = (
    <Panel key="base" name="Base" about="What they started from" footer={keepBase} isBase>
      <FieldTexts fields={conflict.fields}>{(field) => field.base ?? ABSENT}</FieldTexts>
    </Panel>
  );
  return <div className="grid gap-3.5 lg:grid-cols-3">{panels.toSpliced(panels.length === 2 ? 1 : 0, 0, base)}</div>;
}
