import type { Command } from 'commander';

type Load = () => Promise<{ register: (program: Command) => void }>;

/** Only the command that was asked for is loaded. Help shows them in this order. */
export const COMMANDS = new Map<string, Load>([
  ['inject', () => import('./commands/inject')],
  ['search', () => import('./commands/search')],
  ['validate', () => import('./commands/validate')],
  ['index', () => import('./commands/index')],
  ['config', () => import('./commands/config')],
  ['usage', () => import('./commands/usage')],
  ['sessions', () => import('./commands/sessions')],
  ['dashboard', () => import('./commands/dashboard')],
  ['daemon', () => import('./commands/daemon')],
  ['demo', () => import('./commands/demo')],
]);
