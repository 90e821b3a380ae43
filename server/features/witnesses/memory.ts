import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { groupBy, unique } from '#platform/collections';
import { clip } from '#platform/text';
import type { Ceiling } from '#shared/packets';
import { MEMORY_WITNESS_PROTOCOL, type MemoryFinding, type MemoryWitnessReport } from '#shared/witnesses';
import { fitRows } from '../packets/ceiling';
import { commandClaims, decisionClaims, type MemoryClaim } from './memory-claims';
import { conflictsAmong, slotOf, type Conflict } from './rules';

const VALUE_CHARACTERS = 256;

function remedyFor({ rule }: MemoryFinding): string {
  return rule === 'SUPERSEDED_CLAIM'
    ? 'Give each replaced decision the status superseded.'
    : 'Give each command one value, or different names.';
}

/** All the values of one command make one finding, since they are mended together. */
function findingsOf(conflicts: Conflict<MemoryClaim>[]): MemoryFinding[] {
  const groups = groupBy(conflicts, (each) => (each.rule === 'SUPERSEDED_CLAIM' ? each : slotOf(each.claims[0])));
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ rule, claims: [first, second] }) => {
      const claims = first.supersedes?.includes(second.id)
        ? [second, first]
        : unique(group.flatMap((each) => each.claims));
      return {
        rule,
        subject: (claims[0] ?? first).name,
        scope: first.scope,
        claims: claims.map(({ fact: { source, key }, line, text }) => ({
          source,
          line,
          value: clip(text, VALUE_CHARACTERS),
          key,
        })),
      };
    }),
  );
}

/** Holds the repository's own facts to the rules for a packet. Only what they declare exactly is compared. */
export function checkMemoryWitnesses(memory: Memory, ceiling: Ceiling): MemoryWitnessReport {
  const { catalog, config, survey } = memory;
  const mutes = new Set(config.all('mutes'));
  const all = factsWith(catalog, 'source', catalog.column<string>('SELECT path FROM sources'));
  const facts = all.filter(({ key }) => !mutes.has(key));
  const claims = [...commandClaims(memory, facts), ...decisionClaims(memory, facts)];
  const conflicts = conflictsAmong(claims);
  const rows = findingsOf(conflicts);
  const unchecked = all.length - new Set(claims.map(({ fact }) => fact)).size;
  const broken = unique(survey.diagnostics.filter(({ severity }) => severity === 'error').map(({ path }) => path));

  const build = (findings: MemoryFinding[]): MemoryWitnessReport => ({
    protocol: MEMORY_WITNESS_PROTOCOL,
    code: rows.length > 0 ? 'CONTRADICTION' : 'NO_DECLARED_CONFLICT',
    checked_claims: claims.length,
    conflicting_pairs: conflicts.length,
    basis: 'named-commands-and-decisions',
    unchecked_facts: unchecked,
    broken_sources: broken.length,
    findings,
    omitted_findings: rows.length - findings.length,
    remedy: [
      ...unique(rows.map(remedyFor)),
      ...(findings.length < rows.length ? ['Raise --byte-budget to list them all.'] : []),
      'Prose is not judged.',
    ].join(' '),
  });
  return fitRows(rows, build, ceiling);
}
