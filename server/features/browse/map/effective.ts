import { draftForHost } from '#features/observe/agents/deliver';
import { configForCall } from '#features/observe/agents/serve-tool';
import { currentRuleFiles, factsLoadedFrom, ruleFilesAt } from '#features/observe/host-files/rule-files';
import type { Draft } from '#features/packs/build-pack';
import { overriddenFacts } from '#features/packs/exclusions';
import { selectForFiles } from '#features/packs/for-files';
import { selectForRequest, selectStanding, type Selection } from '#features/packs/selection';
import type { Host } from '#hosts/host';
import { findHost } from '#hosts/registry';
import { allFiles } from '#memory/catalog/paths';
import { factOfEachScope, namedPaths } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { covers, type Fact } from '#memory/fact';
import { compareText, groupBy, unique } from '#platform/collections';
import { depthOf, folderOf, isWithin, lineageOf } from '#platform/repo-path';
import { LIMITS } from '#shared/limits';
import type { MapFact } from '#shared/map';
import type { OmissionReason } from '#shared/vocabulary';

// Nothing here decides what a file gets. It asks the functions that serve agents, about enough of a folder's files.

export interface Effect extends Pick<MapFact, 'arrives' | 'withheld' | 'overridden_by'> {
  fact: Fact;
  isReferred: boolean;
}

interface Asked {
  folder: string;
  file?: string;
  /** Without one, no host is assumed: none of the rule files is loaded already, and none is another host's. */
  agent?: string;
}

/** Bounds the time taken. With more scopes than this, several files are asked about together. */
const MOST_ASKED = 12;
/** A fact that is kept out for one of these is meant for the files, so a reader would look for it. */
const SHOWN_OMISSIONS = new Set<OmissionReason>(['MUTED', 'OVERRIDDEN', 'STALE', 'BUDGET_EXCEEDED']);
const OCCASIONS: Effect['arrives'][] = ['host', 'start', 'file', 'request', null];

/** The files in a folder and below it, but for those that a deeper folder's own source speaks for. Nearest first. */
function filesOf({ catalog }: Memory, folder: string): string[] {
  const sources = allSources(catalog);
  const deeper = new Set(sources.map((source) => source.folder).filter((each) => !isWithin(folder, each)));
  const isSource = new Set(sources.map(({ path }) => path));
  return allFiles(catalog)
    .filter((path) => isWithin(path, folder) && !isSource.has(path))
    .filter((path) => !lineageOf(folderOf(path)).some((above) => deeper.has(above)))
    .sort((a, b) => depthOf(a) - depthOf(b));
}

/** Files that between them get all that the folder's do: one in each scope, and then those that facts name. */
function samplesOf(memory: Memory, folder: string): { typical: string[][]; named: string[] } {
  const files = filesOf(memory, folder);
  const inScopes = factOfEachScope(memory.catalog).flatMap((fact) => files.find((path) => covers(fact, path)) ?? []);
  const alone = unique([files[0] ?? (folder || '.'), ...inScopes]);
  const isHere = new Set(files);
  const named = namedPaths(memory.catalog).flatMap((path) => {
    if (!path.endsWith('/')) return isHere.has(path) ? path : [];
    return isWithin(path, folder) ? (files.find((file) => file.startsWith(path)) ?? []) : [];
  });
  return { typical: [...groupBy(alone, (path) => alone.indexOf(path) % MOST_ASKED).values()], named: unique(named) };
}

function effectsOf({ chosen, omitted }: Draft, { query }: Selection, arrives: Effect['arrives']): Effect[] {
  const kept = omitted.filter(({ reason }) => SHOWN_OMISSIONS.has(reason));
  const rivals = [...chosen, ...kept.flatMap(({ ranked, reason }) => (reason === 'MUTED' ? [] : ranked))];
  const nearer = overriddenFacts(
    rivals.map(({ fact }) => fact),
    query,
  );
  const outcomes = [...chosen.map((ranked) => ({ ranked, reason: null })), ...kept];
  return outcomes.map(({ ranked: { fact, reasons, matched }, reason }) => ({
    fact,
    arrives: reason ? null : arrives,
    withheld: reason,
    overridden_by: nearer.get(fact)?.key ?? null,
    isReferred: reasons.includes('DEPENDENCY_GRAPH') && matched.scope === undefined,
  }));
}

export function plainEffect(fact: Fact, arrives: Effect['arrives'] = null): Effect {
  return { fact, arrives, withheld: null, overridden_by: null, isReferred: false };
}

/** For an agent that was started at the root, and then opens these files. */
function loadedBy({ rules }: Host, memory: Memory, files: string[]): Effect[] {
  const paths = ruleFilesAt(currentRuleFiles(memory), rules, { cwd: '', files }, []);
  return factsLoadedFrom(memory, rules, paths).map((fact) => plainEffect(fact, 'host'));
}

function byOccasion(a: Effect, b: Effect): number {
  return OCCASIONS.indexOf(a.arrives) - OCCASIONS.indexOf(b.arrives);
}

function nearestFirst(folder: string, a: Effect, b: Effect): number {
  const nearness = ({ fact }: Effect): number => (isWithin(folder, fact.folder) ? depthOf(fact.folder) : 0);
  return (
    Number(!a.arrives) - Number(!b.arrives) ||
    nearness(b) - nearness(a) ||
    byOccasion(a, b) ||
    compareText(a.fact.source, b.fact.source) ||
    a.fact.line - b.fact.line
  );
}

/** What an agent gets for a folder's files, or for one file, whatever the words of its request. Each fact is there once. */
export function effectiveFacts(memory: Memory, { folder, file, agent }: Asked): Effect[] {
  const [config, host] = [memory.config.for(agent), findHost(agent)];
  const served = (selection: Selection, arrives: Effect['arrives'], under = config): Effect[] => {
    const options = { config: under, idsInSession: [], mostBytes: Infinity };
    return effectsOf(draftForHost(memory, host, selection, options), selection, arrives);
  };
  const { typical, named } = file === undefined ? samplesOf(memory, folder) : { typical: [[file]], named: [] };
  const effects = host ? loadedBy(host, memory, typical.flat()) : [];
  if (config.get('hooks.serve')) effects.push(...served(selectStanding(memory, '', config), 'start'));
  if (config.get('hooks.serve') && config.get('hooks.preToolUse.enabled')) {
    // What one call has no room for follows with the next. Only the ration of rules holds over all of them.
    const [forCall, overCalls] = [
      configForCall(config, agent),
      config.for(agent, { budget: LIMITS.budgetTokens, 'scoring.mode': 'relevance' }),
    ];
    for (const files of [...typical, named])
      effects.push(...served(selectForFiles(memory, files, forCall), 'file', overCalls));
  }
  for (const files of typical)
    effects.push(...served(selectForRequest(memory, { request: '', cwd: '', files }, config), 'request'));
  const stored = effects.filter(({ fact }) => fact.section !== 'history' && fact.section !== 'work');
  return [...groupBy(stored.sort(byOccasion), ({ fact }) => fact.key).values()]
    .flatMap((same) => same.slice(0, 1))
    .sort((a, b) => nearestFirst(folder, a, b));
}
