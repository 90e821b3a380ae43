import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { catchUp } from '#features/observe/agents/backlog';
import { logEvent } from '#features/observe/agents/log-event';
import { servePack, workingFolder } from '#features/packs/serve-pack';
import { closeSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { syncInBackground } from '#memory/workspace/membership';
import { toCtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import { matchesAny } from '#platform/path-pattern';
import { now } from '#platform/time';
import { LIMITS } from '#shared/limits';
import type { PackInput } from '#shared/packs';
import type { EventInput } from '#shared/sessions';
import { isDaemonAlive, readAddress } from '../daemon/state';
import { requireProgram, runChild, type Ending } from './child';
import { changedFiles, editedByOthers, takeSnapshot, type Running, type Snapshot } from './edited-files';
import { packVariables } from './environment';

export interface Run {
  command: string[];
  pack: PackInput;
  /** Called as they arise, since the child may run for hours. */
  warn: (warnings: string[]) => void;
}

export interface RunResult extends Ending {
  session_id: string;
  receipt_id: string | null;
  edited_files: string[];
}

function daemonUrl(): string {
  const address = readAddress();
  return address && isDaemonAlive() ? address.url : '';
}

async function creditEdits(workspace: Workspace, running: Running, before: Snapshot): Promise<string[]> {
  await catchUp(workspace);
  const [{ survey }, others] = [await workspace.memory(), editedByOthers(workspace, running)];
  // One private path would hide the whole event, and with it the evidence of the others.
  const edited = changedFiles(before, await takeSnapshot(workspace.repository)).filter(
    (path) => !others.has(path) && !matchesAny([...survey.neverLog, ...survey.neverRead], path),
  );
  for (let start = 0; start < edited.length; start += LIMITS.eventFiles) {
    const files = edited.slice(start, start + LIMITS.eventFiles);
    const edit: EventInput = { event_type: 'tool_success', tool_name: 'Edit', file_paths: files };
    await logEvent(workspace, running.session, edit, { isInferred: true });
  }
  return edited;
}

/** Runs any agent with a pack in its environment, and takes the files that changed meanwhile as evidence of what it used. */
export async function runAgent(workspace: Workspace, { command, pack, warn }: Run): Promise<RunResult> {
  const { repository } = workspace;
  const cwd = join(repository.root, workingFolder(repository, pack.cwd));
  requireProgram(command[0] ?? '', cwd);
  const session = pack.session ?? newId('sess');
  const served = await servePack(workspace, { ...pack, session }, 'run');
  const receipt = served.context_receipt?.receipt_id ?? null;
  const running = { session, command, startedAt: now() };
  const before = await takeSnapshot(repository);

  const folder = mkdtempSync(join(tmpdir(), 'ctxkit-run-'));
  const textFile = join(folder, 'context.md');
  let ending: Ending;
  let edited: string[] = [];
  try {
    writeFileSync(textFile, served.text, { mode: 0o600 });
    const handover = packVariables({ served, session, root: repository.root, textFile, daemonUrl: daemonUrl() });
    warn([...served.pack.warnings, ...handover.warnings]);
    ending = await runChild(command, cwd, { ...process.env, ...handover.variables, PWD: cwd });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    if (receipt !== null) edited = await creditEdits(workspace, running, before);
    if (receipt !== null && pack.session === undefined) closeSession(workspace.ledger, session);
    syncInBackground(repository);
  } catch (error) {
    // The child's exit code matters more than the record of its edits.
    warn([`The edits were not recorded: ${toCtxkitError(error).message}`]);
  }
  return { ...ending, session_id: session, receipt_id: receipt, edited_files: edited };
}
