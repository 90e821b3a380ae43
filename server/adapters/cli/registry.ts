import type { Commands } from './program';

/** Only the command that was asked for is loaded. Help shows them in this order, under these headings. */
export const COMMANDS: Commands = {
  'See what your agents did': {
    sessions: () => import('./commands/sessions'),
    rules: () => import('./commands/rules'),
    dashboard: () => import('./commands/dashboard'),
    demo: () => import('./commands/demo'),
    usage: () => import('./commands/usage'),
  },
  'Fix your rules': {
    suggestions: () => import('./commands/suggestions'),
    checks: () => import('./commands/checks'),
    drift: () => import('./commands/drift'),
    validate: () => import('./commands/validate'),
    replay: () => import('./commands/replay'),
    bootstrap: () => import('./commands/bootstrap'),
    init: () => import('./commands/init'),
  },
  'Review changes': {
    remember: () => import('./commands/remember'),
    propose: () => import('./commands/propose'),
    proposals: () => import('./commands/proposals'),
    apply: () => import('./commands/apply'),
    'auto-approve': () => import('./commands/auto-approve'),
    conflicts: () => import('./commands/conflicts'),
    history: () => import('./commands/history'),
    revert: () => import('./commands/revert'),
    undo: () => import('./commands/undo'),
    audit: () => import('./commands/audit'),
  },
  'Connect agents': {
    install: () => import('./commands/install'),
    uninstall: () => import('./commands/uninstall'),
    doctor: () => import('./commands/doctor'),
    inject: () => import('./commands/inject'),
    search: () => import('./commands/search'),
    index: () => import('./commands/index'),
    run: () => import('./commands/run'),
  },
  'Work as a team': {
    team: () => import('./commands/team'),
    pr: () => import('./commands/pr'),
    hooks: () => import('./commands/hooks'),
  },
  'Work with other tools': {
    work: () => import('./commands/work'),
    plan: () => import('./commands/plan'),
    speckit: () => import('./commands/speckit'),
    snapshot: () => import('./commands/snapshot'),
    optimize: () => import('./commands/optimize'),
    compile: () => import('./commands/compile'),
    codex: () => import('./commands/codex'),
    migrate: () => import('./commands/migrate'),
  },
  Upkeep: {
    config: () => import('./commands/config'),
    daemon: () => import('./commands/daemon'),
    ledger: () => import('./commands/ledger'),
    gc: () => import('./commands/gc'),
  },
  'Called by agents and git': {
    hook: () => import('./commands/hook'),
    'merge-driver': () => import('./commands/merge-driver'),
  },
};
