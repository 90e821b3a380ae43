import { LIMITS } from '#shared/limits';
import { isRecord } from './collections';
import { isSecretName, REDACTED, sanitize } from './secrets';

const OMITTED = '…';

/** A redacted copy of any JSON value, cut to about `limit` characters in all. */
export function boundPayload(payload: unknown, limit: number): unknown {
  let room = limit;

  function text(value: string): string {
    const kept = sanitize(value, Math.max(16, Math.min(LIMITS.storedStringCharacters, room)));
    room -= kept.length;
    return kept;
  }

  function members<Member, Copy>(all: Member[], copyMember: (member: Member) => Copy): Copy[] {
    const kept: Copy[] = [];
    for (const member of all) {
      if (room <= 0) break;
      kept.push(copyMember(member));
    }
    return kept;
  }

  function copy(value: unknown, depth: number): unknown {
    room -= 8;
    if (typeof value === 'string') return text(value);
    if (typeof value !== 'object' || value === null) return value;
    if (depth === LIMITS.storedPayloadDepth) return OMITTED;
    if (!isRecord(value)) return members(Object.values(value), (item) => copy(item, depth + 1));
    const holdsSecret = (name: string): boolean =>
      isSecretName(name) ||
      (name === 'value' && [value.name, value.key].some((label) => typeof label === 'string' && isSecretName(label)));
    const entries = members(Object.entries(value), ([name, item]): [string, unknown] => [
      text(name),
      holdsSecret(name) ? REDACTED : copy(item, depth + 1),
    ]);
    return Object.fromEntries(entries);
  }

  return copy(payload, 0);
}
