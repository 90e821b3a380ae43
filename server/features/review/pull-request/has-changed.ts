import { proposalsWith } from '#memory/ledger/proposals';
import type { Database } from '#platform/sqlite';
import type { CallStep } from '#shared/sessions';
import { editsOf, type Work } from './session-work';

const LOOKS = /^(cd|ls|echo|pwd|cat|head|tail|nl|sed|grep|rg|find|wc|sort|which|tree|stat|diff|jq|gh)$/;
const GIT_LOOKS = /^(status|log|diff|show|blame|grep|branch|fetch|rev-parse|ls-files)$/;

function onlyLooks({ words: [program = '', subcommand = ''] }: CallStep): boolean {
  return LOOKS.test(program) || (program === 'git' && GIT_LOOKS.test(subcommand));
}

/** Whether a session changed any of the branch's files, as far as its record tells. */
export function hasChanged(ledger: Database, work: Work, changed: Set<string>): boolean {
  const { id, foundBy } = work.session;
  if (work.shared) return foundBy !== 'branch' || work.shared.counts.edits + work.shared.commits.length > 0;
  if (editsOf(work).some(({ files }) => files.some((path) => changed.has(path)))) return true;
  const applied = proposalsWith(ledger, { session_id: id }).filter(({ status }) => status === 'applied');
  if (applied.some(({ ctx_path }) => changed.has(ctx_path))) return true;
  // A script's edits are not recorded, so a commit vouches for them. But a person's commit names whichever session is open.
  const mayHaveWritten = work.steps.some(
    ({ kind, call }) => kind === 'gap' || call?.edited_private === true || call?.steps.some((step) => !onlyLooks(step)),
  );
  return (foundBy === 'trailer' || foundBy === 'commit') && mayHaveWritten;
}
