import { expect, test } from 'vitest';
import { packagedSkills } from '#features/admin/setup/packaged';
import { Checkout } from '#testing/checkout';

const SUBCOMMANDS = {
  ctx: ['status', 'suggest', 'apply', 'diff', 'conflicts', 'help'],
  ctxkit: ['inject', 'sessions', 'memory search', 'propose', 'apply', 'policy', 'index', 'conflicts', 'pr', 'checks'],
};

test.each(packagedSkills())('/$name has ctxl’s subcommands, and runs only commands that exist', ({ name, text }) => {
  for (const subcommand of SUBCOMMANDS[name]) expect(text).toMatch(new RegExp(`^\\| \`${subcommand}[ \`]`, 'm'));

  const repo = new Checkout();
  const flagsOf = new Map<string, string[]>();
  for (const [, command, rest] of text.matchAll(/`ctxkit ([a-z]+(?: [a-z]+)?)([^`]*)`/g))
    flagsOf.set(command, [...(flagsOf.get(command) ?? []), ...(rest.match(/--[a-z-]+/g) ?? [])]);
  expect(flagsOf.size).toBeGreaterThan(5);
  for (const [command, flags] of flagsOf) {
    const help = repo.run([...command.split(' '), '--help']).stdout;
    for (const expected of [`Usage: ctxkit ${command} `, ...flags]) expect(help).toContain(expected);
  }
});
