import { Command, CommanderError } from 'commander';
import { CtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import { withoutDaemonUrl } from './command';
import { printError } from './output';

/** Under each heading of the help: each command's name, and how to load it. */
export type Commands = Record<string, Record<string, () => Promise<{ register: (program: Command) => void }>>>;

const FIRST_STEPS = `
Example:
  ctxkit bootstrap         # draft facts from the code
  ctxkit install claude    # or another host
  ctxkit dashboard         # see what was served and used

\`ctxkit COMMAND --help\` shows a command's flags.`;

export async function buildProgram(commands: Commands, args: string[]): Promise<Command> {
  const program = new Command('ctxkit')
    .description('Local-first memory for AI coding agents, and the dashboard where a team reviews it.')
    .version(VERSION)
    .option('--json', 'print JSON')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', FIRST_STEPS);
  const all = Object.entries(commands).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter(({ name }) => name === args[0]);
  for (const { heading, load } of named.length > 0 ? named : all)
    (await load()).register(program.commandsGroup(`${heading}:`));
  // Set last, so that subcommands do not inherit it.
  return program.configureHelp({
    subcommandTerm: (command) => command.name(),
    visibleCommands: (command) => [...command.commands],
  });
}

/** The commands that the leading arguments name, such as `work` and its `pack`. */
function namedCommands(parent: Command | undefined, [word, ...rest]: string[]): Command[] {
  const command = parent?.commands.find((each) => each.name() === word);
  return command ? [command, ...namedCommands(command, rest)] : [];
}

function asUsageError({ code, message }: CommanderError, named: Command[]): CtxkitError {
  const typed = ['ctxkit', ...named.map((command) => command.name())].join(' ');
  const hint = `See \`${typed} --help\`.`;
  const group = named.at(-1);
  // Commander hands an unknown subcommand to the group's default one, and then blames that.
  if (code === 'commander.excessArguments' && group && group.commands.length > 0) {
    const known = group.commands.map((command) => command.name()).join(', ');
    return new CtxkitError('invalid', `\`${typed}\` takes one of these first: ${known}.`, { hint });
  }
  return new CtxkitError('invalid', message.replace(/^error: /, '').replace('\n', ' '), { hint });
}

export async function runProgram(commands: Commands, args: string[]): Promise<void> {
  let program: Command | undefined;
  try {
    program = await buildProgram(commands, args);
    await program.parseAsync(args.length === 0 ? ['--help'] : withoutDaemonUrl(args), { from: 'user' });
  } catch (error) {
    const asJson = args.includes('--json');
    if (!(error instanceof CommanderError)) printError(error, asJson);
    else if (/^commander\.(help|version)/.test(error.code)) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else printError(asUsageError(error, namedCommands(program, args)), asJson);
  }
}
