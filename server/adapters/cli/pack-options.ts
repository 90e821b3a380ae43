import { isAbsolute, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Workspace } from '#memory/workspace';
import { findRepository, pathInRepository } from '#memory/workspace/repository';
import { statOrNull } from '#platform/files';
import { parseInput } from '#platform/input';
import { packInput, type PackInput } from '#shared/packs';
import { collect, sessionOf, textOption, type Call } from './command';

export function addPackOptions(command: Command): Command {
  return command
    .requiredOption('--request <text>', 'what the agent was asked')
    .option('--cwd <dir>', 'the folder that it works in')
    .option('--budget <tokens>', 'most tokens to deliver (default: from the config, or 4096)')
    .option('--file <path>', 'a file that it works on; may be repeated', collect)
    .option('--agent <name>', 'whose settings apply, and whom the receipt names');
}

/** A folder without git belongs to the project that the command was run in, if it lies inside it. */
function workspaceFor(call: Call, cwd: string): Workspace {
  const there = findRepository(cwd);
  const here = there.git ? there : findRepository('.');
  return call.workspace(!here.git && pathInRepository(here, there.root) !== null ? here : there);
}

export function readPackOptions(call: Call, overrides: Partial<PackInput> = {}): [Workspace, PackInput] {
  const cwd = textOption(call, 'cwd') ?? '.';
  const input = parseInput(packInput, {
    ...call.options,
    files: call.options.file,
    session: sessionOf(call),
    ...overrides,
  });
  // As for any command, a path that exists from the shell's folder means that file.
  const files = input.files.map((file) => (!isAbsolute(file) && statOrNull(file) ? resolve(file) : file));
  return [workspaceFor(call, cwd), { ...input, files, cwd: resolve(cwd) }];
}
