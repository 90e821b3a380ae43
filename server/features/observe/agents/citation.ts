import type { Fact, FactCheck } from '#memory/fact';
import { clip, oneLine } from '#platform/text';
import { labelsOf } from '#shared/headings';
import { quoted } from '../checks/wording';

const QUOTED_CHARACTERS = 300;

/** A rule's place and words, and what is missing, on one line. Of a numbered list it gives only the item that failed. */
export function citation(fact: Fact, check: FactCheck, condition: number, reason: string): string {
  const step = check.steps?.[condition];
  const span = step && fact.pieces?.find(({ entryId }) => entryId === step.entryId)?.span;
  // An item under "Never" says the opposite without its heading.
  const words = [labelsOf(fact.context).at(-1), fact.content.slice(...(span ?? []))].filter(Boolean).join(' › ');
  const failed = check.compiled.conditions[condition];
  const others = failed?.kind === 'command' ? failed.instead.map(({ text }) => text) : [];
  const wayOut = others.length > 0 ? ` Use ${quoted(others, 'or')}.` : '';
  const quote = clip(oneLine(words), QUOTED_CHARACTERS);
  return oneLine(`${fact.source}:${(step ?? fact).line}, "${quote}" ${clip(reason + wayOut, 2 * QUOTED_CHARACTERS)}`);
}
