import { HOSTS } from '#hosts/registry';
import { storedAt } from '#hosts/transcripts/stored';
import { claimOn, knownTranscripts } from '#memory/ledger/transcripts';
import type { Workspace } from '#memory/workspace';
import { statOrNull } from '#platform/files';
import { giveWay } from '#platform/turns';
import type { SessionCache } from '../agents/agent';
import type { Entry } from '../agents/entry';
import { findSessions } from './find';
import { ownEntries, pastOf } from './past';

/**
 * Reads imported sessions again, and records nothing. `visit` gets each one's entries in order, a batch at a time, with
 * the ids that they have in the ledger and with what the ledger does not keep. A session's batches share one cache.
 * Returns the sessions that were read to their end: the others have no transcript any more, or never had one.
 */
export async function replayTranscripts(
  workspace: Workspace,
  sessions: string[],
  visit: (entries: Entry[], cache: SessionCache) => void,
): Promise<string[]> {
  const { ledger } = workspace;
  const paths = knownTranscripts(ledger, sessions).flatMap(({ path }) =>
    statOrNull(storedAt(path).file)?.isFile() ? path : [],
  );
  const found = (await findSessions(workspace, { hosts: HOSTS, paths })).sessions;
  if (found.length === 0) return [];
  const past = await pastOf(workspace, found);
  const readers = found.map((session) => ({
    session,
    keepOwn: ownEntries(session, (key) => claimOn(ledger, key)),
    cache: past.newCache(),
  }));
  const replayed: string[] = [];
  for await (const batch of past.batches) {
    // A reader is dropped at its session's end, with all that was cached for it.
    const reader = batch.end ? readers.shift() : readers[0];
    if (!reader) break;
    const { session, keepOwn, cache } = reader;
    const entries = batch.entries
      .flatMap(keepOwn)
      .flatMap(({ entry, claim }) =>
        claim ? { ...entry, id: claim.event, rules: past.rules.told(entry, session.host) } : [],
      );
    if (entries.length > 0) visit(entries, cache);
    if (batch.end && batch.end.error === undefined) replayed.push(session.parts[0].session);
    await giveWay();
  }
  return replayed;
}
