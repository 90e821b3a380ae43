import { Command, CommanderError } from 'commander';
import { takeSnapshot } from '#features/rule-files/snapshot/snapshot';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { VERSION } from '#platform/package';
import { clip, oneLine } from '#platform/text';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';
import { snapshotQuery } from '#shared/snapshot';
import { printError, printOutcome } from './output';
import { addSnapshotOptions } from './snapshot-options';

const DIAGNOSTIC_CHARACTERS = 400;

async function run(): Promise<void> {
  const program = new Command('project-context')
    .description('Print a bounded snapshot of a git working tree. Nothing is written.')
    .version(`project-context ${VERSION}`, '--version')
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nExample:\n  project-context --repo "$PWD" --focus "login sessions" --format json');
  const options = addSnapshotOptions(program, 'the absolute path of the working tree (required)').parse().opts();
  const { repo, focus } = options;
  if (typeof repo !== 'string') throw new CtxkitError('invalid', '--repo is required.');
  const most = SNAPSHOT_LIMITS.projectContextFocus;
  if (typeof focus === 'string' && Array.from(focus).length > most)
    throw new CtxkitError('invalid', `--focus may have at most ${most} characters.`);
  const { text, document } = await takeSnapshot(repo, parseInput(snapshotQuery, options));
  printOutcome({ json: document, text, isVerbatim: true }, false);
}

/** One short line, with no hint and no stack. */
function fail(thrown: unknown): void {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
  const { kind, message } = toCtxkitError(thrown);
  const diagnostic = clip(oneLine(message.replace(/^error: /, '')), DIAGNOSTIC_CHARACTERS);
  printError(new CtxkitError(thrown instanceof CommanderError ? 'invalid' : kind, diagnostic), false);
}

run().catch(fail);
