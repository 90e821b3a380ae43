import { isRecord } from '#platform/collections';
import { fieldOf, type Payload } from '../payload';

/** Nearly every time is already as the ledger keeps it, and parsing each would slow a whole import. */
const STORED_TIME = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}\.\d{3}Z$/;

export function recordsIn(value: unknown, name: string): Payload[] {
  const list = fieldOf(value, name);
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

/** Hosts write a message either as text, or as a list of parts of which some have `text`. */
export function textsOf(content: unknown): string[] {
  const parts = [content].flat().map((part) => (typeof part === 'string' ? part : fieldOf(part, 'text')));
  return parts.filter((text) => typeof text === 'string');
}

/** Null for anything that is not a time. */
export function timeOf(value: unknown): string | null {
  if (typeof value !== 'string') return null;
  if (STORED_TIME.test(value)) return value;
  const time = Date.parse(value);
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}
