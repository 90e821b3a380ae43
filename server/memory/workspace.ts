import { systemCode } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { IN_MEMORY, isCorrupt, type Database } from '#platform/sqlite';
import { uptime } from '#platform/time';
import type { Reach } from './catalog/currency';
import type { Deadline } from './catalog/deadline';
import { deleteCatalog, openCatalog, openMemoryCatalog } from './catalog/open';
import { loadConfig, refresh, type Memory } from './catalog/refresh';
import { openLedger } from './ledger/open';
import type { Config } from './workspace/config';
import type { Repository } from './workspace/repository';

export interface WorkspaceOptions {
  /** How long one look at the disk may answer further requests. */
  reuseMs?: number;
  reach?: Reach;
  /** How long to wait for another process's write. */
  lockTimeoutMs?: number;
  /** The same for the ledger alone. It is asked for when the ledger is opened, so it can depend on the time left. */
  ledgerTimeoutMs?: () => number;
  /** Set by a caller that cannot wait. A refresh that is large, or passes this time, fails with `LARGE_REFRESH`. */
  deadline?: Deadline;
}

/** One checkout with its two databases, each opened on first use. Every feature starts from this. */
export class Workspace {
  readonly repository: Repository;
  private readonly options: WorkspaceOptions;
  private catalog: Database | null = null;
  private openedLedger: Database | null = null;
  private latest: { startedAt: number; memory: Promise<Memory> } | null = null;

  constructor(repository: Repository, options: WorkspaceOptions = {}) {
    this.repository = repository;
    this.options = options;
  }

  get ledger(): Database {
    // A long-running process would otherwise go on writing to a file that has been deleted.
    if (this.openedLedger && !statOrNull(this.openedLedger.path)) this.closeLedger();
    this.openedLedger ??= openLedger(this.repository, this.options.ledgerTimeoutMs?.() ?? this.options.lockTimeoutMs);
    return this.openedLedger;
  }

  /** The facts as the files have them now. Sweeps run one after another. */
  memory(): Promise<Memory> {
    const { latest } = this;
    if (latest && uptime() - latest.startedAt < (this.options.reuseMs ?? 0)) return latest.memory;
    const start = (): Promise<Memory> =>
      this.withCatalog((catalog) =>
        refresh(catalog, this.repository, this.options.reach ?? 'everything', this.options.deadline),
      );
    this.latest = { startedAt: uptime(), memory: latest ? latest.memory.then(start, start) : start() };
    return this.latest.memory;
  }

  /** The settings alone, without reading any source. */
  config(): Promise<Config> {
    return this.withCatalog((catalog) => loadConfig(catalog, this.repository));
  }

  /** Call it after writing to a source, so that the next request sees the change. */
  invalidate(): void {
    if (this.latest) this.latest.startedAt = -Infinity;
  }

  /** Forgets everything that was indexed. */
  discardCatalog(): void {
    const catalog = this.catalog ?? openCatalog(this.repository, this.options.lockTimeoutMs);
    catalog.close();
    deleteCatalog(catalog.path);
    this.catalog = null;
    this.invalidate();
  }

  private async withCatalog<Result>(work: (catalog: Database) => Promise<Result>): Promise<Result> {
    if (this.catalog && this.catalog.path !== IN_MEMORY && !statOrNull(this.catalog.path)) this.discardCatalog();
    this.catalog ??= openCatalog(this.repository, this.options.lockTimeoutMs);
    try {
      return await work(this.catalog);
    } catch (error) {
      if (isCorrupt(error)) {
        this.discardCatalog();
        this.catalog = openCatalog(this.repository, this.options.lockTimeoutMs);
      } else if (/^SQLITE_(READONLY|FULL|CANTOPEN|IOERR)/.test(systemCode(error))) {
        this.catalog.close();
        this.catalog = openMemoryCatalog();
      } else {
        throw error;
      }
      return work(this.catalog);
    }
  }

  private closeLedger(): void {
    this.openedLedger?.close();
    this.openedLedger = null;
  }

  close(): void {
    this.catalog?.close();
    this.catalog = null;
    this.latest = null;
    this.closeLedger();
  }
}
