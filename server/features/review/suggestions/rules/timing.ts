import { evidenceIn, stepsOf, type PastEvidence, type PastStep } from '#memory/ledger/reports/past-work';
import { sourceAt } from '#memory/sources/formats';
import { groupBy, memoized, unique } from '#platform/collections';
import type { History } from './history';
import { flatMapInTurns } from './in-turns';

/** A file, or a folder with a slash at its end. */
export type Place = string;

export function isFolder(place: Place): boolean {
  return place.endsWith('/');
}

export function isAt(file: string, places: Place[]): boolean {
  return places.some((place) => (isFolder(place) ? file.startsWith(place) : file === place));
}

/** A moment at which a section came up. */
export interface Need {
  /** The files that the agent had opened by then, since its context was last compacted. */
  opened: string[];
  /** Those of the action itself. */
  files: string[];
}

/** Plays past sessions again, to see when a section that loads with certain files would have arrived. */
export class Timing {
  private readonly history: History;
  private readonly stepsOf: (session: string) => PastStep[];
  private signs?: PastEvidence[][];

  constructor(history: History) {
    this.history = history;
    this.stepsOf = memoized((session) => stepsOf(history.record.ledger, session));
  }

  /** One sign, such as a command that was run, can count for several facts. */
  private get allSigns(): PastEvidence[][] {
    const { record, sessions } = this.history;
    const ids = sessions.map(({ id }) => id);
    return (this.signs ??= [
      ...groupBy(
        evidenceIn(record.ledger, ids).filter(({ kind, detail }) => kind !== 'edited' || !sourceAt(detail)),
        ({ session, event, kind, detail }) => JSON.stringify([session, event, kind, detail]),
      ).values(),
    ]);
  }

  private needsAt(session: string, events: Set<string | null>): Need[] {
    const openedBy = new Map<string | null, string[]>();
    const needs: Need[] = [];
    for (const { id, subagent, kind, files } of this.stepsOf(session)) {
      const opened = kind === 'compaction' ? [] : (openedBy.get(subagent) ?? []);
      if (events.has(id)) needs.push({ opened, files });
      // A command may name a file without making the host look for its rules.
      const isOpening = (kind === 'read' || kind === 'edit') && files.some((file) => !opened.includes(file));
      openedBy.set(subagent, isOpening ? unique([...opened, ...files]) : opened);
    }
    // What cannot be placed in time is taken to have come before any file.
    return needs.length < events.size ? [...needs, { opened: [], files: [] }] : needs;
  }

  /** For each session in which these facts came up, when they did. What a fact that stays also says is no need of them. */
  needsOf(keys: Set<string>, source: string): Promise<Need[][]> {
    const { record, readers } = this.history;
    const among = new Set(readers.get(source)?.map(({ id }) => id));
    const isMoved = ({ key }: PastEvidence): boolean => keys.has(record.factOf(key)?.key ?? '');
    const stays = (sign: PastEvidence): boolean => !isMoved(sign) && record.factOf(sign.key)?.source === source;
    const signs = this.allSigns.flatMap((same) => (same.some(stays) ? [] : same.filter(isMoved)));
    return flatMapInTurns([...groupBy(signs, ({ session }) => session)], ([session, own]) =>
      among.has(session) ? [this.needsAt(session, new Set(own.map(({ event }) => event)))] : [],
    );
  }

  /** Whether the session's main agent went to any of these places, and so would have loaded the section anyway. */
  reached(session: string, places: Place[]): boolean {
    return this.stepsOf(session).some(
      ({ subagent, files }) => subagent === null && files.some((file) => isAt(file, places)),
    );
  }
}

export function isInTime(needs: Need[], places: Place[]): boolean {
  return needs.every(({ opened }) => opened.some((file) => isAt(file, places)));
}
