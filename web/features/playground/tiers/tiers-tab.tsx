import type { ReactNode } from 'react';
import type { PlanResult } from '#shared/plan';
import { DEFAULT_OPERATION, DEFAULT_WINDOW, PLAN_OPERATIONS, TIER_NAMES } from '#shared/plan-operations';
import { ApiError } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useAddress, useTypedText } from '../../../domain/address';
import { ErrorNotice } from '../../../domain/page';
import { Card, CardBody } from '../../../ui/card';
import { Field, Select, type Choice } from '../../../ui/fields';
import { Empty, Loading } from '../../../ui/states';
import { TypedField } from '../typed-field';
import { Documents } from './documents';
import { PhaseGraph } from './phase-graph';
import { Savings } from './savings';

const STEPS: Choice[] = [
  ...PLAN_OPERATIONS.map((operation): Choice => [operation, operation]),
  ...TIER_NAMES.map((name, tier): Choice => [String(tier), `Tier ${tier}: ${name}`]),
];

interface ChoiceFieldProps {
  label: string;
  choices: Choice[];
  value: string;
  onChange: (value: string) => void;
}

/** A value from the address stays on show though the tree lacks it, so that another can be picked in its place. */
function ChoiceField({ label, choices, value, onChange }: ChoiceFieldProps): ReactNode {
  const all: Choice[] = choices.some(([known]) => known === value) ? choices : [...choices, [value, value]];
  return (
    <Field label={label}>
      {(id) => <Select id={id} choices={all} value={value} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

function phaseChoices(result?: PlanResult): Choice[] {
  const phases = (result?.phases ?? []).map(({ number, title }): Choice => [number, `${number}. ${title}`]);
  return [['', 'From STATE.md'], ...phases];
}

function planChoices(result?: PlanResult): Choice[] {
  const plans = result?.phases.find(({ number }) => number === result.phase)?.plans ?? [];
  return [['', 'The next one'], ...plans.map((plan): Choice => [plan, plan])];
}

const FORM = ['task', 'window'];

export function TiersTab(): ReactNode {
  const [read, change] = useAddress();
  const task = useTypedText('task', FORM);
  const size = useTypedText('window', FORM);
  const step = read('step') || DEFAULT_OPERATION;
  const input = {
    ...(/^\d+$/.test(step) ? { tier: step } : { operation: step }),
    phase: read('phase') || undefined,
    plan: read('plan') || undefined,
    task: task.settled,
    window: size.settled.trim() || undefined,
    preview: true,
  };
  const { data, error } = useApi(['plan', input], (api) => api.plan.$post({ json: input }), { keepPrevious: true });
  const pickPhase = (phase: string): void => change({ phase, plan: '', offset: 0 });

  if (error instanceof ApiError && error.code === 'NO_PLANNING_TREE') {
    return (
      <Card>
        <Empty title="This repository has no planning tree">
          Plan a project with GSD, which keeps its roadmap, plans and summaries in .planning/. This tab then shows which
          of them each step needs.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <Card>
        <CardBody className="grid grid-cols-2 gap-3 lg:grid-cols-[12rem_1fr_9rem_9rem_1fr]">
          <ChoiceField
            label="Operation or tier"
            choices={STEPS}
            value={step}
            onChange={(next) => change({ step: next, offset: 0 })}
          />
          <ChoiceField label="Phase" choices={phaseChoices(data)} value={read('phase')} onChange={pickPhase} />
          <ChoiceField
            label="Plan"
            choices={planChoices(data)}
            value={read('plan')}
            onChange={(plan) => change({ plan, offset: 0 })}
          />
          <TypedField label="Window, in tokens" placeholder={String(DEFAULT_WINDOW)} typed={size} />
          <div className="max-lg:col-span-2">
            <TypedField label="Task" placeholder="More words to find subsystems in" typed={task} />
          </div>
        </CardBody>
      </Card>
      <ErrorNotice error={error} />
      {!data && !error && <Loading />}
      {data && (
        <>
          <Savings result={data} />
          <div className="grid items-start gap-3.5 lg:grid-cols-[26rem_minmax(0,1fr)]">
            <PhaseGraph result={data} onPick={pickPhase} />
            <Documents result={data} />
          </div>
        </>
      )}
    </>
  );
}
