import type { Applied, Proposed } from '#shared/proposals';
import type { Outcome } from './output';

function nextStep({ id, status, ctx_path, conflicts }: Proposed): string {
  if (status === 'duplicate') return 'Nothing was added to the queue.';
  if (status === 'unchanged') return `There is nothing to propose for ${ctx_path}.`;
  if (status === 'applied') return `${id} was approved by the config and applied to ${ctx_path}.`;
  if (status === 'conflicted')
    return `${id} disagrees with another change. See \`ctxkit conflicts show ${conflicts[0]}\`.`;
  return `Proposed ${id}. It is served once a person runs \`ctxkit apply ${id}\`.`;
}

export function proposedOutcome(result: Proposed): Outcome {
  return { json: result, text: [result.diff.trimEnd(), ...result.notes, nextStep(result)].filter(Boolean).join('\n') };
}

export function appliedOutcome(result: Applied): Outcome {
  const { id, ctx_path, conflicts, revision, worktree, branch_note } = result;
  if (conflicts.length > 0) {
    const steps = conflicts.map((conflict) => `\`ctxkit conflicts resolve ${conflict}\``).join(' and ');
    return {
      json: result,
      text: `${id} disagrees with another change, so nothing was written. Run ${steps}.`,
      failed: true,
    };
  }
  const file = worktree === undefined ? ctx_path : `${ctx_path} in the worktree ${worktree}`;
  const text =
    revision === null
      ? `${file} already holds ${id}.`
      : `Wrote revision ${revision} of ${file}. \`ctxkit undo ${id}\` takes it back.`;
  return { json: result, text: [text, branch_note].filter(Boolean).join('\n') };
}

/** A revision that a person or another tool wrote may have its time in another zone. */
export function shortTime(time: string): string {
  const utc = /:\d\d(\.\d+)? ?[+-]\d\d:?\d\d$/.test(time) ? (new Date(time).toJSON() ?? time) : time;
  return time === '' ? '-' : `${utc.slice(0, 16)}Z`;
}
