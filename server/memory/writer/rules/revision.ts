import { groupBy } from '#platform/collections';
import { redact } from '#platform/secrets';
import { now } from '#platform/time';
import type { Revision } from '#shared/history';
import type { Fact } from '../../fact';
import type { RuleChange } from '../../ledger/proposals';
import type { LedgerWrite } from '../../ledger/writes';
import { describeEntry } from '../fields';
import type { FileWrite } from '../journal';
import type { Target } from '../target';
import { followFacts, type Fate, type Step } from './follow';
import { rekeySettings } from './rekey';

export interface RuleRewrite extends Step {
  target: Target;
  isPage?: boolean;
  formerKeys?: RuleChange['formerKeys'];
}

/** All that an edit of rule files writes. */
export interface RuleWrites {
  /** The rule files, and then the settings that name their facts. */
  writes: FileWrite[];
  /** The history's account, for each rule file's path. */
  summaries: Map<string, Revision['changes']>;
  /** For the report on rules, which keeps outcomes under the key that an agent had. */
  successions: LedgerWrite[];
}

const MOST_SUMMARIES = 50;

function summarize({ before, after }: Step, fates: Fate[]): Revision['changes'] {
  const line = (action: string, verb: string, { content }: Fact, rest = ''): Revision['changes'] => [
    { field: 'rules', action, summary: `${verb} ${describeEntry('rules', { content })}${rest}` },
  ];
  const own = fates
    .filter(({ was }) => was.source === before.path)
    .flatMap(({ was, is }) => {
      if (!is) return line('remove', 'Removed', was);
      if (is.source !== was.source) return line('remove', 'Moved', was, ` to ${is.source}`);
      if (is.content !== was.content) return line('update', 'Updated', is);
      return is.context === was.context ? [] : line('update', 'Put', is, ` under ${is.context || 'no heading'}`);
    });
  const arrivals = after.facts.flatMap((fact) => {
    const from = fates.find(({ is }) => is === fact)?.was.source;
    if (from === undefined) return line('add', 'Added', fact);
    return from === after.path ? [] : line('add', 'Moved', fact, ` from ${from}`);
  });
  const changes = [...own, ...arrivals].slice(0, MOST_SUMMARIES);
  return changes.length > 0 ? changes : [{ field: 'rules', action: 'update', summary: 'Rearranged the file' }];
}

function successionOf({ was, is }: Fate): LedgerWrite[] {
  if (!is || (is.source === was.source && is.content === was.content)) return [];
  return [{ table: 'successors', row: { key: was.key, successor: is.key, content: redact(was.content), at: now() } }];
}

/** `settings` are edits of settings files that belong to the same revision. */
export function ruleWrites(rewrites: RuleRewrite[], settings: FileWrite[] = []): RuleWrites {
  const result: RuleWrites = { writes: [], summaries: new Map(), successions: [] };
  for (const [root, all] of groupBy(rewrites, ({ target }) => target.checkout.root)) {
    const steps = all.filter(({ isPage }) => !isPage);
    const fates = followFacts(steps);
    const renames = new Map(fates.flatMap(({ keys }) => keys).filter(([was, is]) => was !== is));
    for (const [former, key] of steps.flatMap(({ formerKeys = [] }) => formerKeys))
      if (renames.has(key)) renames.set(former, renames.get(key) ?? null);
    const given = settings.filter(({ target }) => target.checkout.root === root);
    const checkout = steps[0]?.target.checkout;
    result.writes.push(
      ...all.map(({ target, after }) => ({ target, text: after.text })),
      ...(checkout ? rekeySettings(checkout, renames, given) : []),
    );
    result.successions.push(...fates.flatMap(successionOf));
    for (const step of steps) {
      const { path } = step.target;
      if (step.after !== step.before || !result.summaries.has(path)) result.summaries.set(path, summarize(step, fates));
    }
  }
  return result;
}
