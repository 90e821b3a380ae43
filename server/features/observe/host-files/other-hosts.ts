import { hasSameStance } from '#features/packs/copies';
import type { Ranked } from '#features/packs/ranking/ranked';
import type { Selection } from '#features/packs/selection';
import type { Host } from '#hosts/host';
import { factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { isAbout, type Fact } from '#memory/fact';
import { hostOf } from '#memory/sources/formats';
import { memoized, sumBy } from '#platform/collections';
import { termsOf } from '#platform/words';
import { currentRuleFiles, excludesCodingAgent, factsLoadedFrom, ruleFilesAt } from './rule-files';

// Teams keep one rule file for each host, and the copies drift apart. An agent that has its own needs no other.

/** A file that sends its reader to another, and says less than this besides, is a stub. */
const STUB_TOKENS = 40;
/** A rule is a copy of a line that has this share of its words. */
const COPIED_SHARE = 0.8;
const NAMES_RULE_FILE = /\b(AGENTS|CLAUDE|GEMINI|instructions)\.md\b|\.cursor/;

function isStub({ catalog }: Memory, path: string): boolean {
  const facts = factsWith(catalog, 'source', [path]);
  const own = facts.filter(({ content }) => !NAMES_RULE_FILE.test(content));
  const imports = sourcesWith(catalog, 'path', [path]).flatMap(({ traits }) => traits.imports);
  const pointsElsewhere = imports.length > 0 || own.length < facts.length;
  return own.length === 0 || (pointsElsewhere && sumBy(own, ({ tokens }) => tokens) < STUB_TOKENS);
}

/** The files with rules of their own that the host reads for this folder. */
function filesFor(memory: Memory, host: Host, folder: string): string[] {
  // A host that does not follow the agent into a folder has nothing there to prefer.
  if (folder !== '' && !host.rules.loadsOnTouch) return [];
  const paths = ruleFilesAt(
    currentRuleFiles(memory),
    { ...host.rules, importDepth: 0 },
    { cwd: folder, files: [] },
    [],
  );
  return sourcesWith(memory.catalog, 'path', paths).flatMap((source) =>
    source.folder === folder && !isStub(memory, source.path) ? source.path : [],
  );
}

/** Returns a function that tells whether the host gives its agent the same rule in that folder, if in other words. */
function copyTest(memory: Memory, { rules }: Host): (fact: Fact) => boolean {
  const linesIn = memoized((cwd) => {
    const paths = ruleFilesAt(currentRuleFiles(memory), rules, { cwd, files: [] }, []);
    return factsLoadedFrom(memory, rules, paths).map((fact) => ({ fact, terms: termsOf(fact.content) }));
  });
  return (fact) => {
    const words = [...termsOf(fact.content)];
    const least = Math.max(1, COPIED_SHARE * words.length);
    return linesIn(fact.folder).some(
      ({ fact: own, terms }) => words.filter((word) => terms.has(word)).length >= least && hasSameStance(own, fact),
    );
  };
}

/** Returns a function that tells whether a fact is in another host's unscoped file, where this host has its own. */
export function otherHostTest(memory: Memory, host: Host | undefined, files: string[]): (fact: Fact) => boolean {
  if (!host) return () => false;
  const ownFiles = memoized((folder) => filesFor(memory, host, folder));
  const isForeign = memoized((source) => (hostOf(source) ?? host.name) !== host.name);
  const isCopy = copyTest(memory, host);
  return (fact) => {
    if (fact.globs.length > 0 || !isForeign(fact.source)) return false;
    const own = ownFiles(fact.folder);
    if (own.length === 0 || own.includes(fact.source)) return false;
    // The team marked it for every task, and such files are more often written beside the main one than copied from it.
    if (fact.isAlways) return isCopy(fact);
    // Beside a shared AGENTS.md, another host's file may be an addition and no copy. What it says of the file at hand goes.
    return own.some(hostOf) || !files.some((path) => isAbout(fact, path));
  };
}

/** The host's settings, or the file itself, keep this rule file from the agent. So ctxkit does not bring it in either. */
function isSwitchedOff(host: Host | undefined, fact: Fact): boolean {
  const { section, source } = fact;
  if (host && excludesCodingAgent(fact)) return true;
  if (!host?.rules.isExcluded || section !== 'rules') return false;
  return (hostOf(source) ?? host.name) === host.name && host.rules.isExcluded(source);
}

export function withoutOtherHosts(memory: Memory, host: Host | undefined, selection: Selection): Selection {
  const isNeedless = otherHostTest(memory, host, selection.query.files);
  const screened = (each: Ranked): Ranked => {
    if (each.required !== null) return each;
    if (isSwitchedOff(host, each.fact)) return { ...each, leftOut: 'HOST_EXCLUDED' };
    return isNeedless(each.fact) ? { ...each, leftOut: 'OTHER_HOST' } : each;
  };
  return { ...selection, ranked: selection.ranked.map(screened) };
}
