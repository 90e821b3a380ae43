import { isMap, memberOf, withMember, type DataMap } from '#platform/yaml/data';

function withChild(parent: DataMap, name: string, edit: (child: DataMap) => DataMap): DataMap {
  const child = memberOf(parent, name);
  return withMember(parent, name, edit(isMap(child) ? child : {}));
}

/** Sets it under whichever of its spellings the file already has. */
export function withBudget(settings: DataMap, budget: number): DataMap {
  const set = (map: DataMap, names: string[]): DataMap => {
    const present = names.filter((name) => memberOf(map, name) !== undefined);
    return (present.length > 0 ? present : names.slice(0, 1)).reduce(
      (edited, name) => withMember(edited, name, budget),
      map,
    );
  };
  const flat = ['budget_tokens', 'budget.default_tokens', 'budget.total'];
  if (!isMap(memberOf(settings, 'budget'))) return set(settings, ['budget', ...flat]);
  const nested = withChild(settings, 'budget', (group) => set(group, ['default_tokens', 'total']));
  return flat.some((name) => memberOf(nested, name) !== undefined) ? set(nested, flat) : nested;
}

export function withAgentBudget(settings: DataMap, agent: string, budget: number): DataMap {
  return withChild(settings, 'agents', (agents) => {
    const written = Object.keys(agents).find((name) => name.toLowerCase() === agent) ?? agent;
    return withChild(agents, written, (profile) => withBudget(profile, budget));
  });
}
