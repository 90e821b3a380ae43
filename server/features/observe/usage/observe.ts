import { barTest } from '#features/packs/exclusions';
import { meansFile } from '#features/packs/for-files';
import type { Host } from '#hosts/host';
import { factWithKey, linkedFacts, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { covers, isAbout, wordingOf, type Fact } from '#memory/fact';
import { isNamedBy } from '#memory/fact-keys';
import { addEvidence, addMiss } from '#memory/ledger/evidence';
import { FROM_TEXT, lastCompaction } from '#memory/ledger/outcomes';
import { deliveriesOf, deliveriesTo, latestPack, type Delivery, type WordingCache } from '#memory/ledger/receipts';
import { forbidsEditing } from '#memory/sources/stance';
import { memoized, perObject } from '#platform/collections';
import { folderOf, lineageOf } from '#platform/repo-path';
import { layersOf } from '#platform/shell/match';
import type { Database } from '#platform/sqlite';
import { VIA_HOST, type EvidenceKind } from '#shared/vocabulary';
import type { Break, SessionCache } from '../agents/agent';
import type { Entry } from '../agents/entry';
import type { Action } from '../checks/action';
import { triggersOf } from '../checks/judge';
import { isTriggered, recordOutcome, type Deed, type Ruling } from '../checks/outcomes';
import { PastActions } from '../checks/past-actions';
import { otherHostTest } from '../host-files/other-hosts';
import { CommandPlaces } from './command-places';
import { bearingOf, mayName, programNames } from './fact-commands';

/** The agent whose event it is. */
export interface Observer {
  entry: Entry;
  host: Host | undefined;
  ledger: Database;
  memory: Memory;
  session: SessionCache;
  breaks: Break[];
}

export interface Observed extends Omit<Deed, 'past' | 'memory'> {
  /** Receipts that the action itself brought about, and so came too late to shape it. */
  lateReceipts?: string[];
}

/** What has been read or recorded for a session already, which saves most of the work of an import. */
interface Known {
  past: PastActions;
  served: Map<string | null, { receipts: number; deliveries: Delivery[] }>;
  credited: Set<string>;
}

const MOST_MISSES_FOR_A_FILE = 50;
/** Writing a name in prose, as in the rule file itself, is no use of it. */
const PROSE = /\.(mdx?|mdc|txt|rst|ctx)$/i;

const knownOf = perObject((_session: SessionCache, { ledger, entry, host }: Observer): Known => ({
  past: new PastActions(ledger, entry.session, host),
  served: new Map(),
  credited: new Set(),
}));

const wordingsOf = perObject((_ledger: Database) => memoized((): WordingCache => new Map(), 1));

/** A wording's check may be stored anew once a source has changed, or for a new session. Until then a warm process keeps it. */
function wordingsFor({ ledger, memory, entry }: Observer): WordingCache {
  return wordingsOf(ledger)(`${memory.survey.digest} ${entry.origin === 'transcript' ? '' : entry.session}`);
}

/** A caller of the API does not say which agent acted, so all that its session was given counts. */
function servedTo(observer: Observer): Delivery[] {
  const { ledger, entry, session } = observer;
  if (entry.origin === 'api') return deliveriesOf(ledger, 'session_id', entry.session);
  const { served } = knownOf(session, observer);
  const saved = served.get(entry.subagent);
  if (saved?.receipts === session.receipts) return saved.deliveries;
  const deliveries = deliveriesTo(ledger, entry, wordingsFor(observer));
  served.set(entry.subagent, { receipts: session.receipts, deliveries });
  return deliveries;
}

const placesById = perObject((_memory: Memory) => new Map<string, CommandPlaces>());

function placesOf(memory: Memory, delivery: Delivery): CommandPlaces {
  const byId = placesById(memory);
  const known = byId.get(delivery.id);
  if (known) return known;
  const { catalog, repository } = memory;
  // A fact that was reworded since it was served still has its source's folder.
  const fact = factWithKey(catalog, delivery.key);
  const folder =
    fact?.folder ?? sourcesWith(catalog, 'path', [delivery.source])[0]?.folder ?? folderOf(delivery.source);
  const places = new CommandPlaces(repository.root, { ...delivery, folder, globs: fact?.globs ?? [] });
  byId.set(delivery.id, places);
  return places;
}

/**
 * The verdict of the check that is in force. One that was read from the text is applied even where another overrides
 * it, so that its record is whole if the other is taken away.
 */
function verdictOn(
  { ledger, memory, entry }: Observer,
  delivery: Delivery,
  deed: Deed,
  triggers: string[],
): Ruling | null {
  const [read, written] = [delivery.signs?.check, memory.checks.get(delivery.key)];
  if (!(read && isTriggered(read, triggers)) && !(written?.own && isTriggered(written.own, triggers))) return null;
  // A host loads its files again after a compaction. What ctxkit sent is gone until it is sent again.
  if (delivery.via !== VIA_HOST && delivery.at < lastCompaction(ledger, entry.session, entry.subagent, entry.at))
    return null;
  const byText = read ? recordOutcome(ledger, delivery, { ...read, id: FROM_TEXT }, deed) : null;
  if (written?.own) return recordOutcome(ledger, delivery, written.own, deed);
  return written?.isOff ? null : byText;
}

/** An agent edits one file many times. */
const offLimitsBy = perObject((delivery: Delivery) => memoized((path) => forbidsEditing(delivery, path)));

function holdsName(code: string, name: string): boolean {
  const isPartOfName = (at: number): boolean => /[\w$]/.test(code[at] ?? '');
  for (let at = code.indexOf(name); at !== -1; at = code.indexOf(name, at + 1))
    if (!isPartOfName(at - 1) && !isPartOfName(at + name.length)) return true;
  return false;
}

const subsetsOf = perObject((_all: Delivery[]) => new Map<string, Delivery[]>());

/** The few of an agent's facts that an action can bear on. Its actions ask about the same programs and files again. */
function concerned(
  memory: Memory,
  all: Delivery[],
  programs: string[],
  edits: string[],
  hasCode: boolean,
): Set<Delivery> {
  const subsets = subsetsOf(all);
  const found = new Set<Delivery>();
  const add = (name: string, test: (delivery: Delivery) => boolean): void => {
    const subset = subsets.get(name) ?? all.filter(test);
    subsets.set(name, subset);
    for (const delivery of subset) found.add(delivery);
  };
  add('checked', ({ signs, key }) => signs?.check !== undefined || memory.checks.has(key));
  if (hasCode) add('naming', ({ signs }) => signs?.names !== undefined);
  for (const path of edits) add(`file ${path}`, (delivery) => isAbout(delivery, path));
  for (const name of programs) add(`program ${name}`, ({ content }) => content.includes(name));
  return found;
}

function creditFacts(observer: Observer, deliveries: Delivery[], observed: Observed): void {
  const { ledger, memory, entry } = observer;
  const { action, event, privatePaths = [] } = observed;
  const { past, credited } = knownOf(observer.session, observer);
  const call = action.kind === 'call' ? action : null;
  const steps = call?.steps.filter(({ unsure }) => !unsure) ?? [];
  const edits = call?.edited.filter((path) => !privatePaths.includes(path)) ?? [];
  const code = call?.written?.filter(({ path }) => edits.includes(path) && !PROSE.test(path)) ?? [];
  const [programs, triggers, deed] = [programNames(steps), triggersOf(action), { ...observed, past, memory }];
  const words = new Set(steps.flatMap((step) => layersOf(step.words).flat()));

  for (const delivery of concerned(memory, deliveries, programs, edits, code.length > 0)) {
    const verdict = verdictOn(observer, delivery, deed, triggers);
    const namesProgram = programs.length > 0 && mayName(delivery, programs, words);
    if (!verdict && !namesProgram && edits.length === 0) continue;
    const mark = (kind: EvidenceKind): string => `${delivery.receipt} ${delivery.id} ${kind}`;
    const edited = edits.filter((path) => isAbout(delivery, path));
    const name = delivery.signs?.names?.find((each) => code.some(({ added }) => holdsName(added, each)));
    const hasOtherSign = verdict !== null || edited.length > 0 || name !== undefined;
    const mayBeRun = namesProgram && (hasOtherSign || !credited.has(mark('ran')));
    const bearing = mayBeRun ? bearingOf(delivery, steps, placesOf(memory, delivery)) : null;
    if (verdict?.outcome === 'broken') observer.breaks.push({ delivery, ruling: verdict });
    // An action that breaks a fact is no use of it, whatever else it does.
    if (verdict?.outcome === 'broken' || bearing?.isBreak || edited.some((path) => offLimitsBy(delivery)(path)))
      continue;
    const credit = (kind: EvidenceKind, detail: string | undefined): void => {
      if (detail === undefined || credited.has(mark(kind))) return;
      credited.add(mark(kind));
      addEvidence(ledger, { receipt: delivery.receipt, fact: delivery.id, kind, detail, at: entry.at }, event);
    };
    credit('followed', verdict?.reason);
    credit('edited', edited[0]);
    credit('ran', bearing?.command);
    credit('wrote', name);
  }
}

function factsConcerning(memory: Memory, host: Host | undefined, path: string): Fact[] {
  const { catalog, config } = memory;
  const named = linkedFacts(catalog, 'file', [path], MOST_MISSES_FOR_A_FILE);
  const contracts = linkedFacts(catalog, 'contract', lineageOf(path), MOST_MISSES_FOR_A_FILE).filter(
    (fact) => covers(fact, path) && (fact.globs.length > 0 || fact.scopeTags.length === 0),
  );
  // What would never have been sent was not missed.
  const [barOf, isForOtherHost] = [barTest(memory, config), otherHostTest(memory, host, [path])];
  return [...named, ...contracts].filter(
    (fact) => !barOf(fact) && !isForOtherHost(fact) && meansFile(memory, fact, path),
  );
}

/** A miss is counted on the latest pack that could have carried the fact. */
function recordMisses(
  { ledger, memory, entry, host }: Observer,
  served: Delivery[],
  files: string[],
  observed: Observed,
): void {
  const { event, lateReceipts = [] } = observed;
  const { session, subagent, at } = entry;
  const receipt = latestPack(ledger, session, subagent, lateReceipts);
  if (receipt === undefined) return;
  // When the host loads its own rule files is not ctxkit's choice, so they are never misses.
  const given = served.filter((delivery) => !lateReceipts.includes(delivery.receipt) || delivery.via === VIA_HOST);
  const known = new Set(given.flatMap((delivery) => [delivery.key, wordingOf(delivery)]));
  for (const file of files) {
    const missed = factsConcerning(memory, host, file).filter(
      (fact) => !isNamedBy(fact, known) && !known.has(wordingOf(fact)),
    );
    for (const fact of missed) addMiss(ledger, memory.catalog, { session, receipt, fact, file, event, at });
  }
}

/** A fact that was delivered again is credited once, to its latest delivery. */
const latestOf = perObject((served: Delivery[]) => [...new Map(served.map((each) => [each.key, each])).values()]);

function isIdle(action: Action): boolean {
  return action.kind === 'call' ? action.edited.length + action.steps.length === 0 : action.kind !== 'turn_end';
}

/**
 * Turns an action into outcomes and evidence for the facts that its agent already has, and misses for those that it
 * lacks. Call it in a transaction, once the action is on the timeline and before serving anything for it.
 */
export function observeAction(observer: Observer, observed: Observed): void {
  const { action, lateReceipts = [], privatePaths = [] } = observed;
  if (isIdle(action)) return;
  const served = servedTo(observer);
  creditFacts(
    observer,
    latestOf(lateReceipts.length > 0 ? served.filter(({ receipt }) => !lateReceipts.includes(receipt)) : served),
    observed,
  );
  const edited = action.kind === 'call' ? action.edited.filter((path) => !privatePaths.includes(path)) : [];
  // Nothing could have been sent to a past session, and today's facts may not have existed then.
  if (edited.length > 0 && observer.entry.origin !== 'transcript') recordMisses(observer, served, edited, observed);
}
