export interface Segment {
  kind: 'same' | 'added' | 'removed';
  text: string;
}

/** With less of the longer text kept, what the two share is chance. */
const LEAST_KEPT = 0.2;

/** A rewritten text is shown whole after the old one, and not in pieces between the words that they happen to share. */
export function readable(segments: Segment[]): Segment[] {
  const textOf = (...kinds: Segment['kind'][]): string =>
    segments.flatMap(({ kind, text }) => (kinds.includes(kind) ? text : [])).join('');
  const [before, after] = [textOf('same', 'removed'), textOf('same', 'added')];
  const isScattered = segments.filter(({ kind }) => kind === 'added').length > 1;
  if (!isScattered || textOf('same').length >= LEAST_KEPT * Math.max(before.length, after.length)) return segments;
  return [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
}
