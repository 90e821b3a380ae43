import { isRecord } from './collections';

// A parsed file can hold anything anywhere. These read what has the expected shape and pass over the rest.

export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = at(value, ...keys);
  return typeof found === 'string' && found.trim() !== '' ? found.trim() : undefined;
}

export function pairsAt(value: unknown, ...keys: string[]): [string, unknown][] {
  const found = at(value, ...keys);
  return isRecord(found) ? Object.entries(found) : [];
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = at(value, ...keys);
  return Array.isArray(found) ? found : [];
}
