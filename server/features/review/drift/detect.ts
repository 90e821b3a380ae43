import { inForceTest } from '#features/packs/exclusions';
import { readBaselines } from '#memory/catalog/drift/baselines';
import { Inspector } from '#memory/catalog/drift/inspector';
import { ignoredAmong } from '#memory/catalog/drift/moves';
import { readMeta } from '#memory/catalog/meta';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import type { Fact } from '#memory/fact';
import { foreignFolderOf } from '#memory/sources/foreign';
import { PLANNING_FORMAT, sourceAt } from '#memory/sources/formats';
import { compareText, groupBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { isWithin } from '#platform/repo-path';
import { giveWay } from '#platform/turns';
import { DRIFT_LIMITS } from '#shared/limits/drift';
import { AbsenceChecker } from './absences';
import { noteOn, repositoryNotes, submodulesOf } from './blind-spots';
import { checkAge, checkLinks, checkPaths, type Ageing } from './file-checks';
import { findingOf, isBroken, wordsOf, type Finding } from './finding';
import { PackageChecker } from './packages';
import { readPastText, type PastText } from './past-text';
import { ScriptChecker } from './scripts';
import { suspectSymbols, type Suspicion } from './symbols';

export interface Drift {
  /** The broken ones first, then in file order. */
  findings: Finding[];
  dismissed: Finding[];
  notes: string[];
  checked: { sources: number; facts: number };
  head: string | null;
}

export type Progress = (step: string) => void;

/** Between batches, a server answers other requests. */
const SOURCES_IN_BATCH = 50;

/** One pass over the facts. */
class Examination {
  readonly findings: Finding[] = [];
  readonly suspicions: Suspicion[] = [];
  private readonly inspector: Inspector;
  private readonly scripts: ScriptChecker;
  private readonly absences: AbsenceChecker;
  private readonly packages: PackageChecker;
  private readonly ageing: Ageing;
  private readonly submodules: string[];
  private readonly unchecked = { baselines: new Set<string>(), anchors: new Set<string>(), modules: new Set<string>() };

  constructor(memory: Memory) {
    this.inspector = new Inspector(memory);
    this.scripts = new ScriptChecker(memory, this.inspector);
    this.submodules = submodulesOf(this.inspector);
    this.absences = new AbsenceChecker(memory, this.inspector, this.submodules);
    this.packages = new PackageChecker(memory, this.inspector);
    this.ageing = {
      baselines: readBaselines(memory.catalog),
      headTime: readMeta(memory.catalog, 'baselines')?.headTime ?? null,
      thresholdDays: memory.config.get('auto_update.staleness_threshold'),
    };
  }

  /** `facts` are those of one source. */
  examineSource(source: string, facts: Fact[]): void {
    for (const fact of facts) this.examine(fact);
    if (!source.endsWith('.ctx')) this.findings.push(...this.absences.check(source, facts));
  }

  private examine(fact: Fact): void {
    const { inspector, ageing, unchecked } = this;
    const standing = inspector.standingOf(fact);
    const isVerified = ageing.baselines.has(fact.verifiedAt ?? '');
    const modules = this.submodules.filter((module) => fact.files.some((path) => isWithin(path, module)));
    for (const module of modules) unchecked.modules.add(module);
    if (fact.verifiedAt !== null && !isVerified && ageing.headTime !== null) unchecked.baselines.add(fact.verifiedAt);
    if (standing.anchor?.state === 'unread' && !inspector.isLeftOut(standing.anchor.path))
      unchecked.anchors.add(standing.anchor.path);

    const broken = checkPaths(fact, standing, inspector).filter(
      ({ path, hasNoHistory }) => !hasNoHistory || !modules.some((module) => isWithin(path ?? '', module)),
    );
    const seen = broken.length > 0 ? broken : [checkAge(fact, standing, ageing)].filter((each) => each !== null);
    this.findings.push(...seen.map((each) => findingOf(fact, each)));
    if (standing.isStale) return;
    this.suspicions.push(...suspectSymbols(fact, inspector, isVerified), ...this.scripts.suspect(fact));
    this.findings.push(...this.packages.check(fact).map((each) => findingOf(fact, each)));
  }

  /** A rule may run over many lines, and the finding belongs on the one that names the thing. */
  placed(finding: Finding): Finding {
    const { fact, source, line, row } = finding;
    if (fact?.section !== 'rules' || row !== undefined) return finding;
    const lines = (this.inspector.textOf(source) ?? '').split('\n', fact.endLine).slice(line - 1);
    return {
      ...finding,
      line:
        line +
        Math.max(
          0,
          lines.findIndex((text) => text.includes(wordsOf(finding))),
        ),
    };
  }

  get notes(): string[] {
    const { baselines, anchors, modules } = this.unchecked;
    return [
      ...noteOn(
        'Changes and age were not checked where verified_at is neither a date nor a commit of this clone',
        baselines,
      ),
      ...noteOn('Anchors were not checked in files that are private, too large, not text or outside', anchors),
      ...noteOn('Changes inside submodules were not checked', modules),
      ...noteOn('Scripts were not checked against manifests that cannot be read', this.scripts.unreadable),
    ];
  }
}

async function confirmSuspicions(
  root: string,
  head: string | null,
  suspicions: Suspicion[],
): Promise<{ findings: Finding[]; notes: string[] }> {
  const paths = unique(suspicions.flatMap((suspicion) => suspicion.paths));
  const notes = noteOn('Too many files to search for symbols; left out', paths.slice(DRIFT_LIMITS.pastFiles));
  let past = new Map<string, PastText>();
  try {
    if (head) past = await readPastText(root, head, paths.slice(0, DRIFT_LIMITS.pastFiles));
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    notes.push('Git could not show earlier versions of files, so symbols were not checked.');
  }
  const findings = suspicions.flatMap(({ fact, confirm }) => {
    const seen = confirm(past);
    return seen ? [findingOf(fact, seen)] : [];
  });
  return { findings, notes };
}

function byUrgency(a: Finding, b: Finding): number {
  return Number(isBroken(b)) - Number(isBroken(a)) || compareText(a.source, b.source) || a.line - b.line;
}

function asFolder(path: string): string {
  return path.replace(/\/?$/, '/');
}

/** A planning record tells what was decided in its day, and a sample's rule file speaks of another project. */
function sourcesToCheck({ catalog }: Memory, scope: string): { sources: string[]; foreign: string[] } {
  const all = sourcePaths(catalog).filter(
    (path) => isWithin(path, scope) && sourceAt(path)?.format !== PLANNING_FORMAT,
  );
  const homeOf = (path: string): string | null =>
    path.endsWith('.ctx') || foreignFolderOf(`${scope}/`) !== null ? null : foreignFolderOf(path);
  return { sources: all.filter((path) => homeOf(path) === null), foreign: all.flatMap((path) => homeOf(path) ?? []) };
}

/** Checks the sources at or below `scope` against the code. Muted, superseded and private facts are left out. */
export async function detectDrift(memory: Memory, scope = '', progress?: Progress): Promise<Drift> {
  const { catalog, config, repository } = memory;
  const head = readMeta(catalog, 'tracked')?.head ?? null;
  const { sources, foreign } = sourcesToCheck(memory, scope);
  const isInForce = inForceTest(memory);
  const examination = new Examination(memory);
  let facts = 0;
  for (let start = 0; start < sources.length; start += SOURCES_IN_BATCH) {
    const inForce = factsWith(catalog, 'source', sources.slice(start, start + SOURCES_IN_BATCH)).filter(
      (fact) => fact.section !== 'history' && isInForce(fact),
    );
    const bySource = groupBy(inForce, (fact) => fact.source);
    catalog.read(() => bySource.forEach((own, source) => examination.examineSource(source, own)));
    facts += inForce.length;
    progress?.(`Checking sources (${Math.min(start + SOURCES_IN_BATCH, sources.length)} of ${sources.length})`);
    await giveWay();
  }

  const absent = examination.findings.flatMap(({ path, hasNoHistory, withheld }) =>
    // A pattern such as `dist/` matches only what is known to be a folder.
    hasNoHistory && !withheld && path ? [asFolder(path)] : [],
  );
  progress?.('Looking for symbols and scripts in the history');
  const [confirmed, ignored] = await Promise.all([
    confirmSuspicions(repository.root, head, examination.suspicions),
    ignoredAmong(repository.root, repository.git ? unique(absent) : []),
  ]);
  // A missing symbol says more than that its file has changed.
  const explained = new Set(confirmed.findings.map(({ fact }) => fact));
  const direct = examination.findings.filter((finding) =>
    isBroken(finding) ? finding.withheld || !ignored.has(asFolder(finding.path ?? '')) : !explained.has(finding.fact),
  );
  const all = [...direct, ...confirmed.findings, ...checkLinks(memory, new Set(sources))];
  const distinct = [...new Map(all.map((finding) => [finding.id, examination.placed(finding)])).values()].sort(
    byUrgency,
  );
  const dismissed = new Set(config.get('drift.dismissed'));
  return {
    findings: distinct.filter(({ id }) => !dismissed.has(id)),
    dismissed: distinct.flatMap((finding) => (dismissed.has(finding.id) ? [{ ...finding, isDismissed: true }] : [])),
    notes: [
      ...repositoryNotes(memory, head, scope),
      ...noteOn('Rule files among samples and vendored code are checked only when you name them', foreign),
      ...examination.notes,
      ...confirmed.notes,
    ],
    checked: { sources: sources.length, facts },
    head,
  };
}
