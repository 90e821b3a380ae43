import { fieldsOf } from '#memory/catalog/queries';
import type { Fact } from '#memory/fact';
import { whatMatched } from '#memory/ledger/reports/samples';
import { unique } from '#platform/collections';
import { folderOf, isWithin } from '#platform/repo-path';
import { plural } from '#platform/text';
import type { EntryFields } from '#shared/ctx';
import type { Matched } from '#shared/packs';
import {
  FEWEST_SESSIONS,
  isGuarded,
  leavesEvidence,
  listOf,
  mustBeKept,
  toRetire,
  toUpdate,
  type Finding,
} from '../finding';
import { isWanted, sessionsOf, type Delivery, type FactRecord, type Sample } from './sample';

const FEWEST_HARMFUL = 3;
const MOST_EXPLAINED = 100;
const MOST_FOLDERS = 3;
/** A narrowing must stop at least this share of the unwanted deliveries. */
const EXPLAINED_SHARE = 0.75;

type Remedy = Pick<Finding, 'title' | 'action'>;

/** What led to one delivery. It is read on first use, since most narrowings are ruled out by a few. */
type Cause = () => Matched;

/** For the deliveries that were wanted, and for those that were not. */
interface Causes {
  wanted: Cause[];
  unwanted: Cause[];
}

function causesOf({ ledger }: Sample, fact: Fact, deliveries: Delivery[]): Cause[] {
  return deliveries.slice(0, MOST_EXPLAINED).map(({ receipt }) => {
    let matched: Matched | undefined;
    return () => (matched ??= whatMatched(ledger, receipt.id, fact.id));
  });
}

function explains({ unwanted }: Causes, isCause: (matched: Matched) => boolean): boolean {
  let spare = unwanted.length * (1 - EXPLAINED_SHARE);
  return unwanted.every((cause) => isCause(cause()) || --spare >= 0);
}

function dropTags(fact: Fact, { tags = [], scope }: EntryFields, causes: Causes): Remedy | null {
  const isIdle = (tag: string): boolean =>
    explains(causes, (matched) => matched.tags?.includes(tag) === true) &&
    !causes.wanted.some((cause) => cause().tags?.includes(tag));
  const idle = unique([...tags, ...(scope?.tags ?? [])]).filter(isIdle);
  const without = (list: string[]): string[] => list.filter((tag) => !idle.includes(tag));
  const narrower = scope && { ...scope, tags: without(scope.tags) };
  // A contract with no scope left would cover its whole folder.
  if (idle.length === 0 || (narrower?.paths.length === 0 && narrower.tags.length === 0)) return null;
  const action = toUpdate(fact, { tags: without(tags), ...(narrower ? { scope: narrower } : {}) });
  return action && { title: `Narrow a fact by dropping the tag ${listOf(idle)}`, action };
}

function shrinkScope(fact: Fact, causes: Causes): Remedy | null {
  if (fact.section !== 'contracts') return null;
  const folders = unique(causes.wanted.map((cause) => folderOf(cause().file ?? '')));
  const isInside = (folder: string): boolean =>
    folder !== fact.folder && /^[\w./-]+$/.test(folder) && isWithin(folder, fact.folder);
  // A glob that picks files by name cannot be cut down to a folder without covering others.
  const coversFolders = fact.globs.every((glob) => /^([\w./-]+\/)?\*\*$/.test(glob));
  const isElsewhere = ({ file }: Matched): boolean => !!file && !folders.some((folder) => isWithin(file, folder));
  if (!coversFolders || folders.length === 0 || folders.length > MOST_FOLDERS) return null;
  if (!folders.every(isInside) || !explains(causes, isElsewhere)) return null;
  const paths = folders.sort().map((folder) => `${folder}/**`);
  const action = toUpdate(fact, { scope: { paths, tags: fact.scopeTags } });
  return action && { title: `Narrow a contract to ${listOf(paths)}`, action };
}

function narrow(sample: Sample, fact: Fact, wanted: Delivery[], unwanted: Delivery[]): Remedy | null {
  const fields = fieldsOf(sample.memory.catalog, fact.id);
  if (!fields || (fact.section !== 'contracts' && !fields.tags?.length)) return null;
  const causes = { wanted: causesOf(sample, fact, wanted), unwanted: causesOf(sample, fact, unwanted) };
  return dropTags(fact, fields, causes) ?? shrinkScope(fact, causes);
}

/** Only packs for a request count. One for a tool call comes after the file was chosen, too late to earn the edit. */
function silentDeliveries({ observed }: Sample, { fact, deliveries }: FactRecord): Delivery[] {
  if (!leavesEvidence(fact)) return [];
  const wantedIn = new Set(deliveries.filter(isWanted).map(({ receipt }) => receipt.session));
  return deliveries.filter(
    ({ receipt: { session, kind } }) =>
      kind !== null && kind !== 'tool' && observed.has(session) && !wantedIn.has(session),
  );
}

function judge(sample: Sample, record: FactRecord): Finding | null {
  const { fact, deliveries } = record;
  const wanted = deliveries.filter(isWanted);
  const harmful = deliveries.filter(({ verdict }) => verdict === 'harmful');
  const silent = silentDeliveries(sample, record);
  const counts = { sessions: sessionsOf(deliveries), used: sessionsOf(wanted), harmful: sessionsOf(harmful) };
  const isHarmful = counts.sessions >= FEWEST_SESSIONS && counts.harmful >= FEWEST_HARMFUL;
  const isIdle = sessionsOf(silent) >= Math.max(FEWEST_SESSIONS, 3 * counts.used);
  if (!isHarmful && !isIdle) return null;

  const marks = isHarmful ? `, marked harmful in ${counts.harmful}` : '';
  const reason = `Served in ${plural(counts.sessions, 'session')}${marks}, used in ${counts.used || 'none'}.`;
  const narrowing = narrow(sample, fact, wanted, isHarmful ? harmful : silent);
  if (narrowing) return { kind: 'narrow', ...narrowing, reason, counts, facts: [fact] };
  if (mustBeKept(fact)) return null;
  // A miss shows that its file is still worked on.
  const isWorthless = isHarmful ? counts.harmful > counts.used : !record.wasWanted && record.missedBy.length === 0;
  const title = isHarmful ? 'Retire a fact that does harm' : 'Retire a fact that goes unused';
  return isWorthless ? { kind: 'retire', title, reason, counts, facts: [fact], action: toRetire(fact) } : null;
}

/** Facts that are marked harmful, or that are often served and leave none of the evidence that they could. */
export function findUnwanted(sample: Sample): Finding[] {
  return sample.records.flatMap((record) =>
    isGuarded(record.fact, sample.memory) ? [] : (judge(sample, record) ?? []),
  );
}
