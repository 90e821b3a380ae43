import { covers } from '#memory/fact';
import type { Config } from '#memory/workspace/config';
import { depthOf, isWithin, lineageOf } from '#platform/repo-path';
import type { Mode, ReasonCode, Section } from '#shared/vocabulary';
import type { Candidate, Evidence } from './candidates';
import { coversFolder, tagMatcher, type Assessment } from './ranked';

const BONUS_SECTIONS = new Set<Section>(['contracts', 'decisions', 'gotchas']);
const HALF_LIFE_SECONDS = 30 * 86_400;

type Weights = Record<'locality' | 'tags' | 'recency' | 'section', number>;

function weightsOf(mode: Mode, config: Config): Weights {
  if (mode === 'locality-only') return { locality: 1, tags: 0, recency: 0, section: 0 };
  if (mode === 'tags-only') return { locality: 0, tags: 1, recency: 0, section: 0 };
  return {
    locality: config.get('scoring.locality_weight'),
    tags: config.get('scoring.tags_weight'),
    recency: config.get('scoring.recency_weight'),
    section: config.get('scoring.section_bonus_weight'),
  };
}

/** Steps up from one folder and down to the other. */
function distance(from: string, to: string): number {
  const shared = lineageOf(from).find((folder) => isWithin(to, folder)) ?? '';
  return depthOf(from) + depthOf(to) - 2 * depthOf(shared);
}

/** ctxl's modes: a weighted sum of locality, tags, recency and section, over the hierarchy, its refs and tagged facts. */
export function presetAssessor(
  { query, headTime }: Evidence,
  mode: Mode,
  config: Config,
): (candidate: Candidate) => Assessment {
  const weights = weightsOf(mode, config);
  const mentionedTags = tagMatcher(query);

  return ({ fact, time, ref }) => {
    const tags = weights.tags > 0 ? mentionedTags(fact) : [];
    const inScope =
      !fact.onRequest && (coversFolder(fact, query.cwd) || query.files.some((path) => covers(fact, path)));
    const locality = 1 / (1 + distance(query.cwd, fact.folder));
    const recency = time > 0 && headTime > 0 ? 0.5 ** (Math.max(0, headTime - time) / HALF_LIFE_SECONDS) : 0;
    const signals = {
      locality: weights.locality * locality,
      tags: tags.length > 0 ? (weights.tags * tags.length) / fact.tags.length : 0,
      recency: weights.recency * recency,
      section: BONUS_SECTIONS.has(fact.section) ? weights.section : 0,
    };
    const conditions: [ReasonCode, unknown][] = [
      ['LOCALITY_HIGH', weights.locality > 0 && inScope && locality >= 0.5],
      ['SCOPE_MATCH', weights.locality > 0 && inScope && locality < 0.5],
      ['TAG_MATCH', tags.length],
      ['RECENT_EDIT', weights.recency > 0 && recency >= 0.5],
      ['DEPENDENCY_GRAPH', ref],
      ['INDEX_SELECTED', mode === 'index'],
    ];
    return {
      signals,
      matched: { tags: tags.length > 0 ? tags : undefined, scope: inScope ? fact.folder : undefined, ref: ref?.from },
      reasons: conditions.filter(([, holds]) => holds).map(([code]) => code),
      isRelevant: tags.length > 0 || (mode !== 'tags-only' && (inScope || ref !== null)),
      governs: false,
    };
  };
}
