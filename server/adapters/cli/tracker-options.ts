import { dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { Workspace } from '#memory/workspace';
import { findRepository, pathInRepository, repositoryAt } from '#memory/workspace/repository';
import { statOrNull } from '#platform/files';
import { textOption, type Call } from './command';

export function addTrackerOptions(command: Command): Command {
  return command
    .option('--tracker <dir>', "the tracker's folder (default: $PM_PATH, or the nearest .agents/pm or .beads)")
    .addOption(new Option('--pm-path <dir>').hideHelp());
}

/** A bare `.beads` marks no project: Beads has one in the home folder too. */
const TRACKER_MARKS = ['.agents/pm', '.beads/issues.jsonl', '.beads/metadata.json', '.beads/redirect'];

function nearestProject(folder: string): string | null {
  if (TRACKER_MARKS.some((mark) => statOrNull(join(folder, mark)))) return folder;
  return dirname(folder) === folder ? null : nearestProject(dirname(folder));
}

/** The workspace of a `work` command, and the `tracker` to give to its feature. */
export function readTrackerOptions(call: Call): [workspace: Workspace, tracker: string | undefined] {
  const here = findRepository('.');
  const named = textOption(call, 'tracker') ?? textOption(call, 'pmPath') ?? (process.env.PM_PATH || undefined);
  if (named !== undefined) return [call.workspace(here), statOrNull(named) ? resolve(named) : named];
  const project = nearestProject(process.cwd());
  if (project === null) return [call.workspace(here), undefined];
  if (pathInRepository(here, project) !== null) return [call.workspace(here), project];
  // Without git, the tracker is what marks the project's root.
  return [call.workspace(here.git ? here : repositoryAt(project)), undefined];
}
