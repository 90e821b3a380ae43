import type { ReactNode } from 'react';
import type { PlanResult } from '#shared/plan';
import { percentSaved, TIER_NAMES } from '#shared/plan-operations';
import { PackWarnings } from '../../../domain/pack-parts';
import { Badge } from '../../../ui/badge';
import { Card, CardBody } from '../../../ui/card';
import { count, percent } from '../../../ui/format';
import { Legend } from '../../../ui/meter';
import { Stats } from '../../../ui/stats';

/** The whole tree as one bar. Its legend holds the figures. */
function TreeBar({ result: { loaded, loaded_tokens, eager_tokens } }: { result: PlanResult }): ReactNode {
  const whole = loaded.reduce((sum, { form, tokens }) => sum + (form === 'whole' ? tokens : 0), 0);
  const parts = [
    { name: 'Whole', tokens: whole, colour: 'bg-action' },
    { name: 'In part', tokens: loaded_tokens - whole, colour: 'bg-accent/45' },
    { name: 'Left out', tokens: eager_tokens - loaded_tokens, colour: 'bg-idle' },
  ].filter(({ tokens }) => tokens > 0);
  return (
    <div className="flex flex-col gap-2">
      <div aria-hidden className="flex h-4.5 gap-0.5">
        {parts.map(({ name, tokens, colour }) => (
          <span key={name} style={{ flexGrow: tokens }} className={`min-w-1 basis-0 rounded-[3px] ${colour}`} />
        ))}
      </div>
      <Legend entries={parts.map(({ name, tokens, colour }) => ({ colour, label: `${name} ${count(tokens)}` }))} />
    </div>
  );
}

export function Savings({ result }: { result: PlanResult }): ReactNode {
  const { tier, phase, plan, subsystems, loaded_tokens, eager_tokens, total_tokens, limits } = result;
  const place = [phase && `Phase ${phase}`, plan && `plan ${plan}`].filter(Boolean).join(', ');
  return (
    <Card
      title={`Tier ${tier}: ${TIER_NAMES[tier]}`}
      note={<output>{place}</output>}
      actions={subsystems.map((name) => (
        <Badge key={name} tone="accent" title="A subsystem that the phase, the plan or the task mentions">
          {name}
        </Badge>
      ))}
    >
      <CardBody className="flex flex-col gap-3">
        <Stats
          stats={[
            { value: count(loaded_tokens), label: 'tokens loaded' },
            { value: count(eager_tokens), label: 'in the whole tree' },
            { value: `${percentSaved(loaded_tokens, eager_tokens)}%`, label: 'fewer' },
            {
              value: percent(total_tokens / limits.window),
              label: 'of the window',
              hint: `Target ${count(limits.target)}, soft limit ${count(limits.soft)}, hard limit ${count(limits.hard)}`,
            },
          ]}
        />
        {eager_tokens > 0 && <TreeBar result={result} />}
        <PackWarnings warnings={result.warnings} />
      </CardBody>
    </Card>
  );
}
