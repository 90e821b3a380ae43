import type { ReceiptDetail } from '#shared/receipts';
import { playgroundPath } from '../../domain/links';

/** How `ctxkit plan` words a request, such as `execute-plan: phase 8 (Reload), plan 08-02. The task`. */
const PLANNING_STEP =
  /^(?:Planning tier )?([\w-]+): (?:no phase yet|phase (\d+(?:\.\d+)*)(?: \(.*?\))?(?:, plan ([\d.]+-\d+))?)(?:\. ([^]*))?$/;

/** The Playground, set up as this receipt's request was. */
export function askAgainPath({ request, cwd, files, mode, budget_tokens, facts }: ReceiptDetail): string {
  const isPlanning = facts.some(({ section, source }) => section === 'document' && source.startsWith('.planning/'));
  const [, step, phase = '', plan = '', task = ''] = (isPlanning && PLANNING_STEP.exec(request)) || [];
  if (step !== undefined) return playgroundPath({ tab: 'tiers', step, phase, plan, task: task.slice(0, 600) });
  return playgroundPath({
    request: request.slice(0, 600),
    cwd,
    files: files.join(', '),
    mode,
    budget: String(budget_tokens || ''),
  });
}
