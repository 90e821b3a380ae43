import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '#features/rule-files/compile/compile';
import type { Workspace } from '#memory/workspace';
import { parseInput } from '#platform/input';
import { compileInput } from '#shared/compile';
import { commitNew, write } from './files';

const EXACT = '.windsurfrules';
const DRIFTED = '.github/copilot-instructions.md';

/** The three ways that AGENTS.md gets repeated: copied, compiled, and copied once and then left behind. */
export async function playDuplicates(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  const agents = readFileSync(join(root, 'AGENTS.md'), 'utf8');
  const older = agents
    .replace('one pnpm workspace', 'one npm workspace')
    .replace('on Tuesdays', 'on Fridays')
    .replace(/^- Do not log request bodies.*\n/m, '');
  write(root, { [EXACT]: agents, [DRIFTED]: older });
  const { files } = compile(root, parseInput(compileInput, { targets: ['gemini', 'codex'] }));
  const paths = [EXACT, DRIFTED, ...files.map(({ path }) => path)];
  await commitNew(root, 12.5, 'Give the other agents their rule files', paths);
  workspace.invalidate();
}
