import { CtxkitError } from '#platform/errors';
import { signatureOf } from '#platform/files';
import type { PathPattern } from '#platform/path-pattern';
import { sanitize } from '#platform/secrets';
import { closestName } from '#platform/spelling';
import type { Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import type { TrackerKind, WorkItem, WorkText } from '#shared/work';
import { isNeverRead } from '../private-files';
import type { Workspace } from '../workspace';
import type { Repository } from '../workspace/repository';
import { BEADS } from './beads';
import { howToExport, unkeptSince } from './beads-settings';
import { ITEM_CACHE, withCache } from './cache';
import { readConcerned, type Concern } from './concern';
import type { Fields, Records, TrackerFormat, TrackerLocation, Vocabulary } from './format';
import { holdingsOf, sweepItemFiles } from './item-files';
import { ItemIndex, type Holdings } from './item-index';
import { problemIn } from './json-lines';
import { findTracker, requireTracker } from './locate';
import { PM } from './pm';

const FORMATS: Record<TrackerKind, TrackerFormat> = { pm: PM, beads: BEADS };
const BRIEF_WAIT_MS = 100;

/** A tracker's items as its files have them now. It is only ever read. */
export class Tracker implements TrackerLocation {
  readonly kind: TrackerKind;
  readonly base: string;
  readonly root: string;
  readonly project: string;
  readonly repository: Repository;
  readonly neverRead: PathPattern[];
  readonly vocabulary: Vocabulary;
  readonly items: ItemIndex;
  /** The files and lines that were skipped, then the warnings for dates that were left out. */
  readonly problems: Diagnostic[];
  /** The day of an export that may be behind Beads' database. */
  readonly unkeptSince: string | null;
  readonly format: TrackerFormat;
  private readonly opened = new Map<string, Records['records']>();

  /** With a `concern` it holds only some items: at least those concerned, and their prerequisites. */
  constructor(repository: Repository, location: TrackerLocation, neverRead: PathPattern[], concern?: Concern) {
    this.kind = location.kind;
    this.base = location.base;
    this.root = location.root;
    this.project = location.project;
    this.repository = repository;
    this.neverRead = neverRead;
    this.format = FORMATS[location.kind];
    this.vocabulary = this.format.vocabulary(this.base, location);
    const isReadable = (path: string): boolean => !isNeverRead(this.base, neverRead, path);
    const read = (cache: Database): Holdings => {
      const shelf = { cache, base: this.base, location, format: this.format };
      if (concern) return readConcerned(shelf, this.vocabulary, concern, isReadable);
      const paths = this.format.itemFiles(this.base, location, this.vocabulary);
      sweepItemFiles(shelf, paths.filter(isReadable));
      return holdingsOf(shelf);
    };
    const holdings = withCache(
      repository,
      ITEM_CACHE,
      read,
      concern?.deadline === undefined ? undefined : BRIEF_WAIT_MS,
    );
    this.unkeptSince = this.kind === 'beads' ? unkeptSince(this.base, this.root) : null;
    this.problems = [...this.oldExport(), ...this.vocabulary.problems, ...holdings.problems];
    this.items = new ItemIndex(holdings, this.vocabulary);
    for (const twins of this.items.twins) this.noteDuplicate(...twins);
    this.problems.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  }

  private oldExport(): Diagnostic[] {
    if (this.unkeptSince === null) return [];
    return this.format.itemFiles(this.base, this, this.vocabulary).map((path) => {
      const message = `was written on ${this.unkeptSince}, and may be behind Beads' database. ${howToExport(path)}`;
      return { severity: 'warning', code: 'OLD_EXPORT', path, line: 1, message };
    });
  }

  private noteDuplicate(kept: WorkItem, skipped: WorkItem): void {
    const message = `${kept.id} is also at ${kept.source}:${kept.line}, so this copy was skipped`;
    this.problems.push(problemIn(skipped.source, { code: 'DUPLICATE_ITEM', line: skipped.line, message }));
  }

  require(id: string): WorkItem {
    const item =
      this.items.get(id) ??
      this.items.get(this.items.keys().find((other) => other.toLowerCase() === id.toLowerCase()) ?? id);
    if (item) return item;
    const damage = this.problems.find(({ path }) => path.includes(`/${id}.`));
    const closest = closestName(id, this.items.keys());
    const suggestion = closest === null ? '`ctxkit work pack` lists the open items.' : `Did you mean ${closest}?`;
    throw new CtxkitError('not_found', `There is no work item ${sanitize(id, 200)} in ${this.root}.`, {
      code: 'UNKNOWN_ITEM',
      hint: damage ? `${damage.path} ${damage.message}.` : suggestion,
    });
  }

  /** Every field as the item's file has it, and so not redacted. Null when the item has gone meanwhile. */
  fieldsOf({ id, source, line }: WorkItem, isBrief = false): Fields | null {
    const key = `${isBrief && this.kind === 'pm'} ${source}`;
    const records = this.opened.get(key) ?? this.format.read(this.base, source, isBrief).records;
    this.opened.set(key, records);
    const copies = records.filter(({ fields }) => fields.id === id || fields.id === Number(id));
    return (copies.find((copy) => copy.line === line) ?? copies[0])?.fields ?? null;
  }

  /** With `isBrief`, its comments and tests may be missing. */
  textOf(item: WorkItem, isBrief = false): WorkText {
    return this.format.text(this.fieldsOf(item, isBrief) ?? {});
  }
}

/** Changes when pm, Beads or git writes an item, each of which replaces its file. It opens no item. */
export function trackerMark(repository: Repository): string {
  const location = findTracker(repository);
  if (!location) return '';
  const [{ base: root }, format] = [location, FORMATS[location.kind]];
  const watched = format.watched(root, location, format.vocabulary(root, location));
  return watched.map((path) => signatureOf(`${root}/${path}`)).join(' ');
}

/** The repository's tracker, or the one at `root`. Without one it fails with `NO_TRACKER`. */
export async function loadTracker(workspace: Workspace, root?: string): Promise<Tracker> {
  const location = requireTracker(workspace.repository, root);
  const { survey } = await workspace.memory();
  return new Tracker(workspace.repository, location, survey.neverRead);
}
