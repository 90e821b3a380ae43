import { SHORTEST_LABEL } from '#memory/fact-text';
import { groupBy, unique } from '#platform/collections';

/** Returns a function that gives the shortest prefix of an id which no other of `ids` shares. */
export function labeller(ids: string[]): (id: string) => string {
  const rivals = groupBy(unique(ids), (id) => id.slice(0, SHORTEST_LABEL));
  return (id) => {
    const others = rivals.get(id.slice(0, SHORTEST_LABEL))?.filter((other) => other !== id) ?? [];
    let length = SHORTEST_LABEL;
    while (others.some((other) => other.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  };
}
