import type { Command } from 'commander';
import { CtxkitError } from '#platform/errors';

/** A script that gives an option twice has a fault, which taking the last value would hide. */
function once(flag: string): (value: string, earlier: string | undefined) => string {
  return (value, earlier) => {
    if (earlier === undefined) return value;
    throw new CtxkitError('invalid', `${flag} may be given only once.`);
  };
}

/** context-loader's options, which `project-context` and `ctxkit snapshot` share. */
export function addSnapshotOptions(command: Command, repoHelp: string): Command {
  return command
    .option('--repo <path>', repoHelp, once('--repo'))
    .option('--focus <text>', 'the task, whose words choose sections of AGENTS.md', once('--focus'))
    .option('--path <path>', 'a path from the root, which chooses sections too', once('--path'))
    .option('--format <format>', 'markdown (the default), json or json-compact', once('--format'));
}
