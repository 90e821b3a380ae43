import type { Commands } from './program';

/** Only the command that was asked for is loaded. Help shows them in this order, under these headings. */
export const COMMANDS: Commands = {
  'Set up': {
    bootstrap: () => import('./commands/bootstrap'),
    init: () => import('./commands/init'),
    install: () => import('./commands/install'),
    uninstall: () => import('./commands/uninstall'),
    hooks: () => import('./commands/hooks'),
    doctor: () => import('./commands/doctor'),
    config: () => import('./commands/config'),
    migrate: () => import('./commands/migrate'),
  },
  'See and serve facts': {
    dashboard: () => import('./commands/dashboard'),
    demo: () => import('./commands/demo'),
    inject: () => import('./commands/inject'),
    search: () => import('./commands/search'),
    index: () => import('./commands/index'),
    validate: () => import('./commands/validate'),
    drift: () => import('./commands/drift'),
    run: () => import('./commands/run'),
  },
  'Review changes': {
    remember: () => import('./commands/remember'),
    propose: () => import('./commands/propose'),
    proposals: () => import('./commands/proposals'),
    checks: () => import('./commands/checks'),
    apply: () => import('./commands/apply'),
    'auto-approve': () => import('./commands/auto-approve'),
    conflicts: () => import('./commands/conflicts'),
    history: () => import('./commands/history'),
    revert: () => import('./commands/revert'),
    undo: () => import('./commands/undo'),
    audit: () => import('./commands/audit'),
    pr: () => import('./commands/pr'),
  },
  'Measure use': {
    rules: () => import('./commands/rules'),
    usage: () => import('./commands/usage'),
    sessions: () => import('./commands/sessions'),
    replay: () => import('./commands/replay'),
    suggestions: () => import('./commands/suggestions'),
  },
  'Work with other tools': {
    work: () => import('./commands/work'),
    plan: () => import('./commands/plan'),
    speckit: () => import('./commands/speckit'),
    snapshot: () => import('./commands/snapshot'),
    optimize: () => import('./commands/optimize'),
    compile: () => import('./commands/compile'),
    codex: () => import('./commands/codex'),
  },
  Upkeep: {
    daemon: () => import('./commands/daemon'),
    ledger: () => import('./commands/ledger'),
    gc: () => import('./commands/gc'),
  },
  'Called by agents and git': {
    hook: () => import('./commands/hook'),
    'merge-driver': () => import('./commands/merge-driver'),
  },
};
