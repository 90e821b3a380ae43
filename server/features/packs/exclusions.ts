import { Inspector, type Standing } from '#memory/catalog/drift/inspector';
import { factsSaying, factsWith, rowsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { wordingOf, type Fact } from '#memory/fact';
import { isMuted, withoutMuted } from '#memory/fact-keys';
import type { Config } from '#memory/workspace/config';
import { groupBy, memoized } from '#platform/collections';
import { matchesAny } from '#platform/path-pattern';
import { depthOf, isWithin, nameOf } from '#platform/repo-path';
import type { OmissionReason, Section } from '#shared/vocabulary';
import { hasSameStance, standsFor } from './copies';
import { hostSectionTest } from './host-sections';
import type { Query } from './ranking/query';
import type { Ranked } from './ranking/ranked';
import { shareOf, strengthMeter } from './ranking/strength';
import { CHANGED_MARK } from './render';
import { shareRequirements } from './requirements';

export interface Omission {
  ranked: Ranked;
  reason: OmissionReason;
}

export interface Screened {
  eligible: Ranked[];
  omitted: Omission[];
}

/** Below this, some thirty facts would match as well by chance. */
const LEAST_STRENGTH = -1.5;
const OVERRIDABLE = new Set<Section>(['summary', 'commands', 'key_files', 'contracts']);

/** A key-file entry describes its file, so it is as private as the file. Merely mentioning `.env` is not. */
export function isIgnored(fact: Fact, { survey }: Memory): boolean {
  const subject = fact.section === 'key_files' ? fact.files[0]?.replace(/\/$/, '') : undefined;
  return subject !== undefined && matchesAny(survey.neverRead, subject);
}

/** Returns a function that tells whether a fact is one that the team stands by: not superseded, muted or private. */
export function inForceTest(memory: Memory): (fact: Fact) => boolean {
  const mutes = new Set(memory.config.all('mutes'));
  return (fact) => !fact.superseded && !isMuted(fact, mutes) && !isIgnored(fact, memory);
}

function topicOf({ section, entryId, files }: Fact): string {
  return `${section}/${section === 'key_files' ? (files[0] ?? entryId) : entryId}`;
}

/** Facts that a nearer `.ctx` replaces, because all of the work lies under it, each with the fact that does so. */
export function overriddenFacts(facts: Fact[], { cwd, files, likelyWork = [] }: Omit<Query, 'words'>): Map<Fact, Fact> {
  const work = [files, cwd === '' ? likelyWork : []].find((paths) => paths.length > 0) ?? [cwd];
  const applying = facts.filter(
    ({ section, folder }) => OVERRIDABLE.has(section) && work.every((path) => isWithin(path, folder)),
  );
  const overridden = [...groupBy(applying, topicOf).values()].flatMap((rivals) => {
    const nearest = rivals.reduce((best, rival) => (depthOf(rival.folder) > depthOf(best.folder) ? rival : best));
    return rivals
      .filter(({ folder, locked }) => depthOf(folder) < depthOf(nearest.folder) && !locked)
      .map((fact): [Fact, Fact] => [fact, nearest]);
  });
  return new Map(overridden);
}

/** Returns a function that tells whether AGENTS.override.md stands in for a fact's file. */
function replacementTest({ catalog }: Memory): (fact: Fact) => boolean {
  const hasOverride = memoized(
    (source) => rowsWith(catalog, 'source', [source.replace(/md$/, 'override.md')]).length > 0,
  );
  return ({ source }) => nameOf(source) === 'AGENTS.md' && hasOverride(source);
}

/** The fact, and those that say the same in other places. */
export function withCopies({ catalog }: Memory, fact: Fact): Fact[] {
  const isCopy = (other: Fact): boolean =>
    other.key !== fact.key && wordingOf(other) === wordingOf(fact) && hasSameStance(fact, other);
  return [fact, ...factsSaying(catalog, [fact.content]).filter(isCopy)];
}

/** Returns a function that tells whether a fact is muted, or says the same as one that is. */
export function muteTest({ catalog }: Memory, config: Config): (fact: Fact) => boolean {
  const mutes = new Set(config.all('mutes'));
  const isListed = (fact: Fact): boolean => isMuted(fact, mutes);
  const muted = groupBy(factsWith(catalog, 'key', [...mutes]).filter(isListed), wordingOf);
  const isCopy = (fact: Fact): boolean => (muted.get(wordingOf(fact)) ?? []).some((each) => hasSameStance(each, fact));
  return (fact) => isListed(fact) || (muted.size > 0 && isCopy(fact));
}

/** Returns a function that says why a fact is served for no request at all, or null. */
export function barTest(
  memory: Memory,
  config: Config,
  inspector = new Inspector(memory),
): (fact: Fact) => OmissionReason | null {
  const [isSilenced, isReplaced] = [muteTest(memory, config), replacementTest(memory)];
  const isForOtherHost = hostSectionTest(memory, config.agent);
  return (fact) => {
    if (isIgnored(fact, memory)) return 'IGNORED';
    if (isSilenced(fact)) return 'MUTED';
    if (isForOtherHost(fact)) return 'OTHER_HOST';
    if (fact.superseded) return 'SUPERSEDED';
    if (inspector.standingOf(fact).isStale) return 'STALE';
    return isReplaced(fact) ? 'OVERRIDDEN' : null;
  };
}

/** The part of the score that comes from the request. That a file is busy counts only if similar commits touched it. */
function supportOf({ score, signals }: Ranked): number {
  return score - (signals.commits ? 0 : (signals.recency ?? 0)) - (signals.section ?? 0);
}

/** Returns a function that tells whether only words tie a fact to the request, and such as any fact might share with it. */
function chanceTest({ words }: Query, { survey }: Memory): (ranked: Ranked) => boolean {
  const subject = words.filter(({ isTopical }) => isTopical);
  const strengthOf = strengthMeter(subject, survey.facts);
  return ({ fact, found = [], signals: { text, path, commits, locality, tags, refs } }) => {
    if (!text || path || commits || locality || tags || refs) return false;
    return shareOf(subject, found) < 0.5 && strengthOf(fact, found) < LEAST_STRENGTH;
  };
}

/** The fact as an agent gets it: renamed files under their new paths, and marked if its file has changed. */
function asServed(fact: Fact, standing: Standing | undefined): Fact {
  const isInDoubt = standing !== undefined && standing.changed.length > 0;
  if (!isInDoubt && !fact.retold) return fact;
  const { content, tokens } = fact.retold ?? fact;
  const asWritten = { content: fact.content, tokens: fact.tokens };
  return { ...fact, content, tokens: tokens + (isInDoubt ? CHANGED_MARK.tokens : 0), asWritten, isInDoubt };
}

/** Separates the facts that may be served from those that may not, whatever the budget. */
export function screen(all: Ranked[], query: Query, memory: Memory, config: Config): Screened {
  const mutes = config.all('mutes');
  const inspector = new Inspector(memory);
  const barOf = barTest(memory, config, inspector);
  const bars = new Map(all.map(({ fact }) => [fact, barOf(fact)]));
  const overridden = overriddenFacts(
    all.map(({ fact }) => fact).filter((fact) => !bars.get(fact)),
    query,
  );
  const barred = ({ fact }: Ranked): OmissionReason | null =>
    bars.get(fact) ?? (overridden.has(fact) ? 'OVERRIDDEN' : null);
  const best = all.reduce((most, ranked) => (barred(ranked) ? most : Math.max(most, supportOf(ranked))), 0);
  const floor = config.get('scoring.mode') === 'relevance' ? config.get('scoring.floor') * best : 0;

  const isByChance = chanceTest(query, memory);

  const screened: Screened = { eligible: [], omitted: [] };
  const taken = new Map<string, Fact[]>();
  for (const ranked of [...all.filter(({ required }) => required), ...all.filter(({ required }) => !required)]) {
    const { fact, required, governs } = ranked;
    const isBelowFloor =
      floor > 0 && !required && !ranked.isUnscored && (supportOf(ranked) < floor || isByChance(ranked));
    const reason = barred(ranked) ?? ranked.leftOut ?? (isBelowFloor && !governs ? 'LOW_SCORE' : null);
    const text = reason ? '' : wordingOf(fact);
    const twins = taken.get(text) ?? [];
    if (reason || twins.some((twin) => standsFor(twin, fact, query.files))) {
      screened.omitted.push({ ranked, reason: reason ?? 'DUPLICATE' });
    } else {
      taken.set(text, [...twins, fact]);
      screened.eligible.push({
        ...ranked,
        fact: asServed(withoutMuted(fact, mutes), inspector.standingOf(fact)),
        isBelowFloor,
      });
    }
  }
  const shared = shareRequirements(screened.eligible, query, config.get('budget'));
  return { eligible: shared.eligible, omitted: [...screened.omitted, ...shared.omitted] };
}
