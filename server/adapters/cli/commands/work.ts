import type { Command } from 'commander';
import { addGroup } from '../command';
import { register as registerChecks } from './work-checks';

export function register(program: Command): void {
  const group = addGroup(program, {
    usage: 'work',
    summary: 'Context from a pm or Beads tracker',
    example: 'ctxkit work handoff --id shop-41',
  });
  const addChecks: (group: Command) => void = registerChecks;
  addChecks(group);
}
