import type { ReceiptDetail } from '#shared/receipts';
import { plural } from '../ui/format';
import { OMISSIONS } from './wording';

/** Why a receipt holds no fact, from what was left out of it. */
export function whyEmpty({ omitted, already_sent }: Pick<ReceiptDetail, 'omitted' | 'already_sent'>): string {
  const having = (...reasons: string[]): number => omitted.filter(({ reason }) => reasons.includes(reason)).length;
  const [sent, loaded] = [Math.max(already_sent, having('ALREADY_SENT')), having('HOST_LOADED')];
  const explained = ['ALREADY_SENT', 'HOST_LOADED', 'BUDGET_EXCEEDED', 'HOST_LIMIT', 'LOW_SCORE'];
  const others = new Set(
    omitted.flatMap(({ reason }) => (explained.includes(reason) ? [] : OMISSIONS[reason].toLowerCase())),
  );
  const causes = [
    sent > 0 && `The agent had already been sent ${plural(sent, 'matching fact')}.`,
    loaded > 0 && 'Its host had loaded matching facts by itself.',
    having('BUDGET_EXCEEDED', 'HOST_LIMIT') > 0 && 'There was no room for the facts that matched.',
    others.size > 0 && `Some were held back: ${[...others].join(', ')}.`,
  ].filter(Boolean);
  return causes.length > 0 ? causes.join(' ') : 'No fact was relevant enough to this request.';
}
