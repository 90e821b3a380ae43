import type { Action } from './action';

export function joined(items: string[], last: 'and' | 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;
}

export function quoted(items: string[], last: 'and' | 'or' = 'and'): string {
  const spans = items.map((item) => `\`${item}\``);
  return joined(spans, last);
}

/** For a reason, which also tells why a call that has yet to run is refused. */
export function tense(action: Action, past: string, ahead: string): string {
  return action.kind === 'call' && action.isAhead ? ahead : past;
}
