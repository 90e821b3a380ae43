import { existsSync } from 'node:fs';
import { readInside } from '#platform/files';
import { decodeText, oneLine } from '#platform/text';
import { DRIFT_LIMITS } from '#shared/limits/drift';
import type { Fact, GonePath } from '../../fact';
import { isNeverRead } from '../../private-files';
import { isLeftOut, resolveSubject } from '../paths';
import type { Memory } from '../refresh';
import { escapePattern } from './rewrite';

/** How a fact stands against the code. */
export interface Standing {
  gone: GonePath[];
  /** Named files that were changed by a commit since it was verified. */
  changed: string[];
  anchor: { path: string; state: 'holds' | 'lost' | 'no_file' | 'unread' } | null;
  /** No longer fit to serve. */
  isStale: boolean;
}

/** Line ends and indentation do not matter, but `LIMIT = 3` is not found in `LIMIT = 30`. */
export function holdsText(code: string, text: string): boolean {
  const wanted = oneLine(text);
  const [before, after] = [/^\w/.test(wanted) ? '(?<!\\w)' : '', /\w$/.test(wanted) ? '(?!\\w|\\.\\d)' : ''];
  return new RegExp(`${before}${escapePattern(wanted).replaceAll(' ', '\\s+')}${after}`).test(code);
}

/** Whether what the fact is about has been deleted, rather than a file that it names in passing. */
function lostItsSubject(fact: Fact, deleted: GonePath[]): boolean {
  const subjects = deleted.filter(({ role }) => role === 'subject');
  const isSubject = (written: string): boolean => subjects.some((each) => each.written === written);
  if (fact.section === 'key_files') return subjects.some(({ path }) => path === fact.files[0]);
  if (fact.section === 'contracts') {
    const included = fact.globs.filter((glob) => !glob.startsWith('!'));
    return included.length > 0 && included.every(isSubject);
  }
  if (fact.section === 'summary' || fact.section === 'decisions') return false;
  const noneLeft = fact.files.every((file) => deleted.some(({ path }) => path === file));
  return noneLeft && deleted.some(({ role }) => role !== 'aside');
}

/** Judges facts from the catalog and the working tree, without git. It reads each file once, so use one for each request. */
export class Inspector {
  private readonly memory: Memory;
  private readonly presence = new Map<string, boolean>();
  private readonly standings = new WeakMap<Fact, Standing>();
  private readonly texts = new Map<string, string | null>();

  constructor(memory: Memory) {
    this.memory = memory;
  }

  isLeftOut(path: string): boolean {
    return isLeftOut(this.memory.catalog, path);
  }

  /** In the project, though a sparse checkout may keep it off the disk. */
  exists(path: string): boolean {
    const isThere =
      this.presence.get(path) ?? (existsSync(`${this.memory.repository.root}/${path}`) || this.isLeftOut(path));
    this.presence.set(path, isThere);
    return isThere;
  }

  /** Null for a file that is private, too large, not text or not on the disk. */
  textOf(path: string): string | null {
    const { repository, survey } = this.memory;
    if (!this.texts.has(path)) {
      const isPrivate = isNeverRead(repository.root, survey.neverRead, path);
      const decoded = isPrivate ? null : decodeText(readInside(repository.root, path, DRIFT_LIMITS.codeBytes));
      this.texts.set(path, decoded && 'text' in decoded ? decoded.text : null);
    }
    return this.texts.get(path) ?? null;
  }

  changedFiles({ verifiedAt, files, source }: Fact): string[] {
    if (verifiedAt === null) return [];
    const sql = 'SELECT 1 FROM baselines JOIN changed_files USING (commit_id) WHERE verified_at = ? AND path = ?';
    return files.filter((path) => path !== source && this.memory.catalog.number(sql, verifiedAt, path) === 1);
  }

  /** A hook does not look at every folder, so the catalog may still list a key file that was just deleted. */
  private goneOf({ section, files: [path], entryId, gone = [] }: Fact): GonePath[] {
    if (section !== 'key_files' || path === undefined || this.exists(path)) return gone;
    const isListed = this.memory.catalog.number('SELECT 1 FROM paths WHERE id = ?', path) === 1;
    return isListed ? [{ written: entryId, path, newPath: null, role: 'subject' }, ...gone] : gone;
  }

  private anchorOf({ anchor, folder }: Fact, gone: GonePath[]): Standing['anchor'] {
    if (!anchor) return null;
    const fate = gone.find(({ written }) => written === anchor.path);
    const path = fate ? (fate.newPath ?? fate.path) : resolveSubject(this.memory.catalog, folder, anchor.path);
    if (path === null) return { path: anchor.path, state: 'unread' };
    if (!this.exists(path)) return { path, state: 'no_file' };
    const code = this.textOf(path);
    if (code === null) return { path, state: 'unread' };
    return { path, state: holdsText(code, anchor.text) ? 'holds' : 'lost' };
  }

  standingOf(fact: Fact): Standing {
    const standing = this.standings.get(fact) ?? this.judge(fact);
    this.standings.set(fact, standing);
    return standing;
  }

  private judge(fact: Fact): Standing {
    const gone = this.goneOf(fact);
    const anchor = this.anchorOf(fact, gone);
    const deleted = gone.filter(({ newPath }) => newPath === null);
    const isAdrift = anchor?.state === 'lost' || anchor?.state === 'no_file';
    return {
      gone,
      anchor,
      changed: anchor?.state === 'holds' ? [] : this.changedFiles(fact).filter((path) => this.exists(path)),
      isStale: isAdrift || (deleted.length > 0 && lostItsSubject(fact, deleted)),
    };
  }
}
