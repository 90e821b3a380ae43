import type { ReceiptDetail } from '#shared/receipts';
import { VIA_HOOK } from '#shared/vocabulary';
import { plural } from '../ui/format';
import { OMISSIONS } from './wording';

/** Why a receipt holds no fact, from what was left out of it. */
export function whyEmpty({
  omitted,
  already_sent,
  via,
}: Pick<ReceiptDetail, 'omitted' | 'already_sent' | 'via'>): string {
  const having = (...reasons: string[]): number => omitted.filter(({ reason }) => reasons.includes(reason)).length;
  const [sent, loaded] = [Math.max(already_sent, having('ALREADY_SENT')), having('HOST_LOADED')];
  const explained = ['ALREADY_SENT', 'HOST_LOADED', 'OTHER_HOST', 'BUDGET_EXCEEDED', 'HOST_LIMIT', 'LOW_SCORE'];
  const others = new Set(
    omitted.flatMap(({ reason }) => (explained.includes(reason) ? [] : OMISSIONS[reason].toLowerCase())),
  );
  const causes = [
    sent > 0 && `The agent had already been sent ${plural(sent, 'matching fact')}.`,
    loaded > 0 && 'Its host had loaded matching facts by itself.',
    having('BUDGET_EXCEEDED', 'HOST_LIMIT') > 0 && 'There was no room for the facts that matched.',
    others.size > 0 && `Some were held back: ${[...others].join(', ')}.`,
  ].filter(Boolean);
  if (causes.length > 0) return causes.join(' ');
  // A hook passes over what the host has loaded, and does not list it as left out.
  return via === VIA_HOOK
    ? 'Besides those that the agent’s host loads by itself, no fact for it was relevant enough.'
    : 'No fact was relevant enough to this request.';
}
