import { join } from 'node:path';
import { sumBy } from '#platform/collections';
import { isUnchanged, readInside, signatureOf, statOrNull } from '#platform/files';
import { sha256 } from '#platform/ids';
import { fromStored, type Database } from '#platform/sqlite';
import { giveWay } from '#platform/turns';
import { LIMITS } from '#shared/limits';
import { IMPORT_FORMAT } from '../sources/formats';
import type { SourceEntry, SourceTraits } from '../sources/source';
import { requireSmall, requireTime, type Deadline } from './deadline';
import { removeSource, storeSources, type ReadSource } from './store';

interface SourceRow extends SourceEntry {
  other_folders: string;
  signature: string;
  hash: string;
  traits: string;
}

/** Small enough that other writers never wait long, and that an interrupted index keeps its work. */
const FACTS_IN_BATCH = 2000;

function pinnedIn(path: string, pins: string[]): string[] | undefined {
  const start = `${path}#rules/`;
  const ends = pins.flatMap((key) => (key.startsWith(start) ? key.slice(start.length) : []));
  return ends.length > 0 ? ends : undefined;
}

/** Brings single sources up to date during one sweep, parsing only those whose bytes have changed. */
export class SourceCache {
  private readonly catalog: Database;
  private readonly root: string;
  private readonly deadline: Deadline;
  private readonly pins: string[];
  private readonly stored: Map<string, SourceRow>;
  private readonly touched: [signature: string, path: string, hash: string][] = [];
  private readonly batch = new Map<string, ReadSource>();
  private batchedFacts = 0;
  private parsedBytes = 0;

  constructor(catalog: Database, root: string, deadline: Deadline, pins: string[]) {
    const rows = catalog.all<SourceRow>(
      'SELECT path, format, folder, other_folders, signature, hash, traits FROM sources',
    );
    this.catalog = catalog;
    this.root = root;
    this.deadline = deadline;
    this.pins = pins;
    this.stored = new Map(rows.map((row) => [row.path, row]));
  }

  /** The size of those that may need parsing. One that is too large to read costs nothing. */
  changedBytes(entries: SourceEntry[]): number {
    return sumBy(entries, ({ path }) => {
      const size = statOrNull(join(this.root, path))?.size ?? 0;
      // One of the same size has most likely only been checked out again. If not, parsing it is counted then.
      return size > LIMITS.sourceBytes || this.stored.get(path)?.signature.startsWith(`${size}:`) ? 0 : size;
    });
  }

  /** The part of its scope that came from its importers when it was stored. */
  private storedShare(path: string): Pick<SourceEntry, 'otherFolders' | 'globs'> {
    const row = this.stored.get(path);
    const globs = row?.format === IMPORT_FORMAT ? fromStored<SourceTraits>(row.traits).globs : [];
    return { otherFolders: fromStored<string[]>(row?.other_folders ?? '[]'), globs };
  }

  private hasStoredShare({ path, otherFolders = [], globs = [] }: SourceEntry): boolean {
    return JSON.stringify({ otherFolders, globs }) === JSON.stringify(this.storedShare(path));
  }

  /** Who else imports it is known only once all have been read, so it keeps the folders and globs that it had from them. */
  load(entry: SourceEntry): Promise<SourceTraits> {
    const { otherFolders, globs } = this.storedShare(entry.path);
    return this.read({ ...entry, otherFolders, globs: entry.format === IMPORT_FORMAT ? globs : [] });
  }

  /** Reads a loaded source again if those have turned out to differ. */
  async rescope(entry: SourceEntry): Promise<void> {
    if (!this.hasStoredShare(entry)) await this.read(entry);
  }

  private async read(entry: SourceEntry): Promise<SourceTraits> {
    // Loading the parsers is most of a small refresh, so one that has got that far is finished.
    if (this.parsedBytes === 0) requireTime(this.deadline);
    const row = this.stored.get(entry.path);
    const isSameScope = row?.folder === entry.folder && this.hasStoredShare(entry);
    const pinned = pinnedIn(entry.path, this.pins);
    const traits = row && fromStored<SourceTraits>(row.traits);
    const isSamePins = String(traits?.pinned) === String(pinned);
    const isSameHistory = String(traits?.revisions) === String(entry.revisions);
    const known =
      isSameScope && isSamePins && isSameHistory && traits && row.format === entry.format
        ? { ...row, traits }
        : undefined;
    const signature = signatureOf(join(this.root, entry.path));
    if (known && isUnchanged(known.signature, signature)) return known.traits;

    const bytes = readInside(this.root, entry.path, LIMITS.sourceBytes);
    const hash = 'code' in bytes ? bytes.message : sha256(bytes);
    if (known?.hash === hash) {
      this.touched.push([signature, entry.path, hash]);
      return known.traits;
    }

    // Imports and refs are not in the listing, so their size is learnt only here.
    this.parsedBytes += 'code' in bytes ? 0 : bytes.length;
    requireSmall(this.deadline, 'bytes', () => this.parsedBytes);
    const { readSource } = await import('../sources/read-source');
    const source = { ...entry, ...readSource({ ...entry, pinned }, bytes, this.root), signature, hash };
    this.batch.set(entry.path, source);
    this.batchedFacts += source.facts.length;
    if (this.batchedFacts >= FACTS_IN_BATCH) {
      this.catalog.write(() => this.flush());
      await giveWay();
    }
    return source.traits;
  }

  private flush(): void {
    storeSources(this.catalog, [...this.batch.values()]);
    this.batch.clear();
    this.batchedFacts = 0;
  }

  /** Stores what is pending and drops every source that is not in `kept`. Call it in a transaction. */
  finish(kept: ReadonlySet<string>): void {
    this.flush();
    for (const values of this.touched)
      this.catalog.run('UPDATE sources SET signature = ? WHERE path = ? AND hash = ?', ...values);
    for (const path of this.catalog.column<string>('SELECT path FROM sources')) {
      if (!kept.has(path)) removeSource(this.catalog, path);
    }
  }
}
