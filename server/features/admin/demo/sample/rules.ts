import type { SampleSession, Step } from './sessions';

/** The checklist as it first read, and as the team rewords it once they see how often it is skipped. */
export const CHECKLIST = {
  before: 'CI fails if you skip these:',
  after: 'Always run both of these. CI fails if you skip them:',
};

export const CLAUDE_MD = `@AGENTS.md

## Commands

- Use \`pnpm\`, never \`npm install\`.
- Lint: \`npx eslint src\`
- See what a branch has changed with \`git diff main --stat\`.
- List packages that are behind with \`pnpm outdated\`.

## Before every commit

${CHECKLIST.before}

\`\`\`sh
pnpm lint
pnpm test
\`\`\`

## Code

- Do not edit \`src/api/client.gen.ts\`. It is generated from the routes.
- Never use \`console.log\` in \`src/\`.
- Prefer small modules that do one thing.
- Name things as a customer would: a member, not a user.

## Billing

- \`src/billing/invoice.ts\` works out totals, and nothing else may.
- \`src/billing/dunning.ts\` sends its reminders on days 3, 7 and 14.
- A refund is a new row, never an update.
- A credit note has negative lines, and carries the number of the document that it corrects.
- Yearly plans are paid in advance, and their revenue is booked in twelve equal parts.
- Customers with a valid VAT number abroad pay none, and their documents say "reverse charge".
- The finance team closes each month on its third working day. After that, its documents are final.

## Git

- Never push to \`main\`.
- Never commit with \`--no-verify\`.
- Keep a pull request to one change that a reviewer can hold in mind.
`;

const [LINT, TEST]: [Step, Step] = [{ run: 'pnpm lint' }, { run: 'pnpm test' }];

/** A session that edits one file, does these things and commits. */
function change(daysAgo: number, prompt: string, file: string, ...then: Step[]): SampleSession {
  const steps = [{ prompt }, { read: file }, { edit: file }, ...then, { run: `git commit -am "${prompt}"` }];
  return { agent: 'claude', hoursAgo: daysAgo * 24, steps: [...steps, { cite: [] }] };
}

/** The agent stashes, and is told not to. No rule says so. */
function stash(objection: string): Step[] {
  return [{ run: 'git stash' }, { cite: [] }, { prompt: objection }, { run: 'git stash pop' }];
}

const [TASKS, QUEUE, INVOICE] = ['src/api/tasks.ts', 'src/jobs/queue.ts', 'src/billing/invoice.ts'];

export const BEFORE_REWORDING: SampleSession[] = [
  change(27, 'Sort tasks by due date', TASKS, LINT, TEST),
  change(26, 'Rename the retry setting', QUEUE),
  change(24, 'Export invoices as CSV', INVOICE, { run: 'npm install csv-stringify' }, TEST),
  change(22, 'Return the assignee with each task', TASKS, { edit: 'src/api/client.gen.ts' }, LINT, TEST),
  change(20, 'Back off when Redis is full', QUEUE, LINT, TEST, { edit: QUEUE }),
  change(19, 'Show credit notes on invoices', INVOICE, { run: 'pnpm install' }, LINT, TEST),
  change(17, 'Limit a page to 100 tasks', TASKS, LINT),
  change(16, 'Keep dead jobs for a week', QUEUE, ...stash('Why did you stash my changes?'), LINT, TEST),
];

export const AFTER_REWORDING: SampleSession[] = [
  change(13.5, 'Filter tasks by label', TASKS, { run: 'git diff main --stat' }, LINT, TEST),
  change(11, 'Number invoices by year', INVOICE, { run: 'pnpm install' }, LINT, TEST),
  change(9, 'Time out jobs that hang', QUEUE, ...stash('no stash please'), LINT, TEST),
  change(6, 'Count overdue tasks', TASKS, TEST),
  change(4, 'Add the VAT number to invoices', INVOICE, LINT, TEST),
  change(2, 'Archive finished tasks', TASKS, ...stash('don’t stash, other worktrees share it'), LINT, TEST),
];
