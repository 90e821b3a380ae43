import type { Files } from './checkout';

export function inPlanning(files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`.planning/${path}`, content]));
}

/** The closing log is what an extract leaves out. */
export function summary(title: string, frontMatter = '') {
  const log = `The ${title} work ran into nothing worth keeping.\n`.repeat(40);
  const body = `# ${title}\n\n**${title} is in place**\n\n## Decisions Made\n\n- ${title} keeps its own table\n\n## Log\n\n${log}`;
  return frontMatter === '' ? body : `---\n${frontMatter}\n---\n\n${body}`;
}

/** Phase 4 is under way. It needs 2, which needs 1. Nothing needs 3. */
export const LIBRARY = inPlanning({
  'config.json': '{ "mode": "interactive" }\n',
  'PROJECT.md': '# Library\n\nLends books.\n',
  'STATE.md':
    '# State\n\n## Current Position\n\nPhase: 4 of 4 (Fines)\n\n## Blockers\n\nThe council must agree the rates.\n',
  'ROADMAP.md': `# Roadmap

### Phase 1: Shelves
**Depends on**: Nothing

### Phase 2: Loans
**Depends on**: Phase 1

### Phase 3: Posters
**Depends on**: Nothing

### Phase 4: Fines
**Goal**: Late returns cost money
**Depends on**: Phase 2 (not the 3 posters)
`,
  'ISSUES.md': '# Issues\n\nThe scanner beeps twice.\n',
  'codebase/ARCHITECTURE.md': '# Architecture\n\nOne process.\n',
  'codebase/STACK.md': '# Stack\n\nSQLite.\n',
  'codebase/TESTING.md': '# Testing\n\nReal files.\n',
  'phases/01-shelves/01-01-SUMMARY.md': summary('Shelving'),
  'phases/02-loans/02-01-PLAN.md': '# Lend a book\n',
  'phases/02-loans/02-01-SUMMARY.md': summary('Lending'),
  'phases/03-posters/03-01-SUMMARY.md': summary('Printing'),
  'phases/04-fines/04-CONTEXT.md': '# Context\n\nChildren pay nothing.\n',
  'phases/04-fines/04-RESEARCH.md': '# Research\n\nOther towns charge by the week.\n',
  'phases/04-fines/04-01-PLAN.md': '# Count late days\n',
  'phases/04-fines/04-01-SUMMARY.md': summary('Counting'),
  'phases/04-fines/04-02-PLAN.md':
    '# Charge fines\n\n<task><name>Add a migration</name><files>src/fines.ts</files><verify>Run the test</verify></task>\n',
});
