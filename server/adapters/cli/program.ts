import { Command, CommanderError } from 'commander';
import { CtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import { withoutDaemonUrl } from './command';
import { printError } from './output';

/** Each command's name, and how to load it. */
export type Commands = Map<string, () => Promise<{ register: (program: Command) => void }>>;

async function buildProgram(commands: Commands, args: string[]): Promise<Command> {
  const program = new Command('ctxkit')
    .description('Local-first memory for AI coding agents, and the dashboard where a team reviews it.')
    .version(VERSION)
    .option('--json', 'print JSON')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nExample:\n  ctxkit inject --request "fix the login timeout"');
  const named = commands.get(args[0] ?? '');
  for (const load of named ? [named] : commands.values()) (await load()).register(program);
  return program;
}

function asUsageError({ message }: CommanderError, commands: Commands, args: string[]): CtxkitError {
  const command = commands.has(args[0] ?? '') ? `${args[0]} ` : '';
  return new CtxkitError('invalid', message.replace(/^error: /, '').replace('\n', ' '), {
    hint: `See \`ctxkit ${command}--help\`.`,
  });
}

export async function runProgram(commands: Commands, args: string[]): Promise<void> {
  try {
    await (
      await buildProgram(commands, args)
    ).parseAsync(args.length === 0 ? ['--help'] : withoutDaemonUrl(args), { from: 'user' });
  } catch (error) {
    const isHelp = error instanceof CommanderError && /^commander\.(help|version)/.test(error.code);
    if (isHelp) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else
      printError(
        error instanceof CommanderError ? asUsageError(error, commands, args) : error,
        args.includes('--json'),
      );
  }
}
