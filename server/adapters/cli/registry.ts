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
  ['install', () => import('./commands/install')],
  ['uninstall', () => import('./commands/uninstall')],
  ['doctor', () => import('./commands/doctor')],
  ['run', () => import('./commands/run')],
  ['codex', () => import('./commands/codex')],
  ['init', () => import('./commands/init')],
  ['bootstrap', () => import('./commands/bootstrap')],
  ['migrate', () => import('./commands/migrate')],
  ['drift', () => import('./commands/drift')],
  ['remember', () => import('./commands/remember')],
  ['propose', () => import('./commands/propose')],
  ['proposals', () => import('./commands/proposals')],
  ['apply', () => import('./commands/apply')],
  ['conflicts', () => import('./commands/conflicts')],
  ['history', () => import('./commands/history')],
  ['revert', () => import('./commands/revert')],
  ['undo', () => import('./commands/undo')],
  ['audit', () => import('./commands/audit')],
  ['merge-driver', () => import('./commands/merge-driver')],
  ['hook', () => import('./commands/hook')],
  ['dashboard', () => import('./commands/dashboard')],
  ['daemon', () => import('./commands/daemon')],
  ['demo', () => import('./commands/demo')],
]);
