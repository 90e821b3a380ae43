import { hasSource } from '#memory/catalog/sources';
import type { Change } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { clip } from '#platform/text';
import type { Proposed } from '#shared/proposals';
import type { Viewpoint } from '../changes/proposals/bases';
import { changesFromOperations } from '../changes/proposals/operations';
import { submit, tryChanges, type Authorship } from '../changes/proposals/submit';
import { detectDrift } from './detect';
import { actionsFor, type Finding } from './finding';
import type { Lesson } from './lessons';
import { mendsFor } from './rule-mends';
import { TITLE as AFTER_TURN, withdrawOutdated } from './withdraw';

const TITLE = 'Mend what the code has left behind';

function asRule({ section, key, fields: { command, path, why } }: Lesson): string[] {
  if (section === 'commands') return [`To ${key}, run \`${command}\`.`];
  return why === undefined ? [] : [`\`${path}\`: ${why}`];
}

/** The edits that need no new words, and the findings that they mend. */
function readyMends(view: Viewpoint, findings: Finding[]): { mended: Finding[]; changes: Change[] } {
  const mended: Finding[] = [];
  const changes: Change[] = [];
  // Mending an import changes the whole file, so it waits until no rule is being mended.
  for (const finding of findings.toSorted((a, b) => Number(!a.fact) - Number(!b.fact))) {
    if (!finding.fact && changes.length > 0) break;
    const [action] = actionsFor(finding);
    if (mended.includes(finding) || (action !== 'follow' && action !== 'retire')) continue;
    const alike = findings.filter((other) => other.fact === finding.fact && actionsFor(other)[0] === action);
    try {
      const fresh = mendsFor(view, alike, action);
      if (fresh.some(({ key }) => changes.some((change) => change.key === key))) continue;
      tryChanges(view, fresh);
      changes.push(...fresh);
      mended.push(...alike);
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
    }
  }
  return { mended, changes };
}

/** What is proposed unasked: a path that has moved. To drop a team's line, or add one, is left to whoever asks. */
export async function proposeRenames(workspace: Workspace, view: Viewpoint, by: Authorship): Promise<Proposed> {
  const { findings } = await detectDrift(view.memory, view.file.path);
  const moved = findings.filter((finding) => finding.fact && actionsFor(finding)[0] === 'follow');
  const { mended, changes } = readyMends(view, moved);
  withdrawOutdated(workspace, view, ({ key, after }) =>
    changes.some((change) => change.key === key && change.after?.content === after?.content),
  );
  const reason = clip(unique(mended.map(({ details }) => details)).join(' '), 1000);
  return submit(workspace, view, { changes, notes: [] }, { ...by, title: AFTER_TURN, reason });
}

/** Proposes the mends that need no new words. What needs a person's is named in the notes. */
export async function proposeRuleUpdate(
  workspace: Workspace,
  view: Viewpoint,
  lessons: Lesson[],
  by: Authorship,
): Promise<Proposed> {
  const { memory, file } = view;
  const { findings } = await detectDrift(memory, file.path);
  const { mended, changes } = readyMends(view, findings);
  const notes = findings
    .filter((finding) => !mended.includes(finding))
    .map(({ line, details, fact }) =>
      redact(`Line ${line} ${fact ? `needs rewording (${fact.id})` : 'is left as it is'}: ${details}`),
    );
  // A lesson that has a `.ctx` to go to is proposed there.
  const learned = mended.some(({ fact }) => !fact)
    ? []
    : lessons.filter(({ ctxPath }) => !hasSource(memory.catalog, ctxPath));
  const additions = changesFromOperations(
    view,
    learned.flatMap(asRule).map((value) => ({ op: 'add', value })),
  ).map((change): Change => ({ ...change, isLesson: true }));
  const reasons = unique([...mended.map(({ details }) => details), ...learned.map(({ reason }) => reason)]);
  const authorship = { ...by, title: by.title ?? TITLE, reason: by.reason ?? clip(reasons.join(' '), 1000) };
  return submit(workspace, view, { changes: [...changes, ...additions], notes }, authorship);
}
