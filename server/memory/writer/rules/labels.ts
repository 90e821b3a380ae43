import { labelsOf } from '#shared/headings';
import type { Fact } from '../../fact';
import { endsSentence, pointsOnward } from '../../sources/markdown/wording';
import { announcesBan } from '../../sources/stance';
import { isInside, type Range } from './layout';
import type { RuleText } from './rule-text';
import { breaksOut } from './splice';

// A rule takes part of its meaning from the headings and lead-ins above it, so an edit can change one that it never touches.

/** Each fact that starts on a line of `before`, as it was and as it is. */
function keptFacts(before: RuleText, after: RuleText): { was: Fact; is: Fact }[] {
  const old = new Map(before.facts.map((fact) => [before.lines[fact.line - 1]?.origin, fact]));
  return after.facts.flatMap((is) => {
    const origin = after.lines[is.line - 1]?.origin;
    const was = origin === undefined ? undefined : old.get(origin);
    return was ? { was, is } : [];
  });
}

/** Whether a fact now stands under words that it did not, as when "Never:" has lost its list and meets the next one. */
export function gainsLabel(before: RuleText, after: RuleText): boolean {
  return keptFacts(before, after).some(({ was, is }) =>
    labelsOf(is.context).some((label) => !labelsOf(was.context).includes(label)),
  );
}

/** The label that makes a ban of what stands under it. A whole sentence, as "Never push.", is a rule of its own. */
export function banIn(context: string): string | undefined {
  return labelsOf(context).find((label) => announcesBan(label) && (!endsSentence(label) || pointsOnward(label)));
}

/** Refuses an edit that makes a ban of a rule, or an order of a ban. What is `moved` may be put among bans. */
export function keepingBans(before: RuleText, after: RuleText, moved?: Range): RuleText {
  for (const { was, is } of keptFacts(before, after)) {
    const [had, has] = [banIn(was.context), banIn(is.context)];
    const isMoved = moved !== undefined && isInside(was, moved);
    const rule = `the rule at ${before.path}:${was.line}`;
    if (had !== undefined && has === undefined) {
      const hint = isMoved ? 'Move it under a heading that says the same.' : 'Reword or move that rule first.';
      throw breaksOut(after, `${rule} would no longer stand under “${had}”`, hint);
    }
    if (had === undefined && has !== undefined && !isMoved) throw breaksOut(after, `${rule} would come under “${has}”`);
  }
  return after;
}
