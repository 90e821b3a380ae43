import { listed } from '#shared/listed';
import type { Action } from './action';

export function quoted(items: string[], last: 'and' | 'or' = 'and'): string {
  const spans = items.map((item) => `\`${item}\``);
  return listed(spans, last);
}

/** For a reason, which also tells why a call that has yet to run is refused. */
export function tense(action: Action, past: string, ahead: string): string {
  return action.kind === 'call' && action.isAhead ? ahead : past;
}
