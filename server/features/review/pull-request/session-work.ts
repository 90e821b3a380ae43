import { isNotification } from '#hosts/payload';
import { stepsOfSession, type Step } from '#memory/ledger/reports/timeline';
import { sharedRecordsOf, type SharedRecord } from '#memory/ledger/team/sessions';
import { compareText } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import type { PullRequestRow } from '#shared/pull-request';
import type { FoundSession } from './find-sessions';
import type { Range } from './range';

/** What one session did for this pull request. */
export interface Work {
  session: FoundSession;
  steps: Step[];
  /** Set for a teammate's session, which has no steps. */
  shared?: SharedRecord;
  /** The prompt that set it going. */
  request: string | null;
  /** When it left another branch's work, and when it turned to one, if it did. */
  since: string;
  until: string | null;
}

/** One long session may serve several branches in turn. Its commits mark where each begins and ends. */
function boundsOf(steps: Step[], range: Range | null): [start: number, end: number] {
  const isOwn = ({ kind, commit, branch }: Step): boolean =>
    kind === 'commit' &&
    (range?.commitIds.has(commit ?? '') === true || (branch !== null && range?.names.includes(branch) === true));
  const [first, last] = [steps.findIndex(isOwn), steps.findLastIndex(isOwn)];
  if (first === -1) return [0, steps.length];
  const start = steps.findLastIndex(({ kind }, index) => kind === 'commit' && index < first) + 1;
  const next = steps.findIndex(({ kind }, index) => kind === 'commit' && index > last);
  if (next === -1) return [start, steps.length];
  const turn = steps.findIndex(({ kind }, index) => kind === 'prompt' && index > last && index < next);
  return [start, turn === -1 ? last + 1 : turn];
}

/** A teammate's commits, each followed by the next prompt without its text: all that tells where a branch's work ends. */
function sharedSteps({ commits }: SharedRecord): Step[] {
  return commits.flatMap(({ id, branch, at, next_turn_at: turn }, index): Step[] => {
    const commit: Step = { id, kind: 'commit', at, order: at, text: '', commit: id, branch, call: null };
    const isTurnNext = turn !== null && turn <= (commits[index + 1]?.at ?? turn);
    return isTurnNext ? [commit, { ...commit, kind: 'prompt', at: turn, order: turn }] : [commit];
  });
}

function readWork(
  ledger: Database,
  session: FoundSession,
  shared: SharedRecord | undefined,
  range: Range | null,
): Work {
  const recorded = shared ? sharedSteps(shared) : stepsOfSession(ledger, session.id);
  const all = recorded.filter(({ kind, text }) => kind !== 'prompt' || !isNotification(text));
  const [start, end] = boundsOf(all, range);
  const steps = all.slice(start, end);
  const prompts = (among: Step[]): Step[] => among.filter(({ kind }) => kind === 'prompt');
  const opening = prompts(steps)[0] ?? prompts(all.slice(0, start)).at(-1);
  const [since, until] = [all[start - 1]?.at ?? '', all[end]?.at ?? null];
  if (shared) return { session, shared, steps: [], request: null, since, until };
  return { session, steps, request: opening?.text ?? session.title, since, until };
}

export function readWorks(ledger: Database, sessions: FoundSession[], range: Range | null): Work[] {
  const shared = sharedRecordsOf(
    ledger,
    sessions.map(({ id }) => id),
  );
  return sessions.map((session) => readWork(ledger, session, shared.get(session.id), range));
}

/** By an edit tool or through the shell. */
export function editsOf({ steps }: Work): { id: string; files: string[] }[] {
  return steps.flatMap(({ id, call }) => (call?.edited.length ? { id, files: call.edited } : []));
}

export function promptsOf(works: Work[]): PullRequestRow<'prompts'>[] {
  return works
    .flatMap(({ session, steps }) =>
      steps.filter(({ kind }) => kind === 'prompt').map(({ at, text }) => ({ session: session.id, at, text })),
    )
    .sort((a, b) => compareText(a.at, b.at));
}

export function gapsOf(works: Work[]): PullRequestRow<'gaps'>[] {
  return works.flatMap(({ session, steps }) =>
    steps.filter(({ kind }) => kind === 'gap').map(({ at, text }) => ({ session: session.id, at, cause: text })),
  );
}
