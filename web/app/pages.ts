import { lazy, type ComponentType } from 'react';
import type { ChosenCheckout } from '#shared/server';
import { ConflictCount, DriftCount, ProposalCount } from '../domain/review';
import { BrokenCount } from '../domain/rules';

export const NAVIGATION_GROUPS = ['Review', 'Observe', 'Memory'] as const;

export interface PageEntry {
  path: string;
  Component: ComponentType;
  /** Its place in the sidebar. `Count` shows how much is waiting there. */
  navigation?: { group: (typeof NAVIGATION_GROUPS)[number]; label: string; Count?: ComponentType };
  /** Without this in the repository it could show nothing, and stays out of the navigation. */
  needs?: keyof ChosenCheckout['has'];
}

/** Each page's code is fetched when it is first opened. */
function page<Name extends string>(
  name: Name,
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
): ComponentType {
  return lazy<ComponentType>(async () => ({ default: (await load())[name] }));
}

const ProposalsPage = page('ProposalsPage', () => import('../features/proposals/proposals-page'));

export const PAGES: PageEntry[] = [
  {
    path: '/',
    Component: page('OverviewPage', () => import('../features/overview/overview-page')),
    navigation: { group: 'Review', label: 'Overview' },
  },
  {
    path: '/rules',
    Component: page('RulesPage', () => import('../features/rules/rules-page')),
    navigation: { group: 'Review', label: 'Rules', Count: BrokenCount },
  },
  {
    path: '/proposals',
    Component: ProposalsPage,
    navigation: { group: 'Review', label: 'Proposals', Count: ProposalCount },
  },
  { path: '/proposals/:id', Component: ProposalsPage },
  {
    path: '/conflicts',
    Component: page('ConflictsPage', () => import('../features/conflicts/conflicts-page')),
    navigation: { group: 'Review', label: 'Conflicts', Count: ConflictCount },
  },
  { path: '/conflicts/:id', Component: page('ConflictPage', () => import('../features/conflicts/conflict-page')) },
  {
    path: '/drift',
    Component: page('DriftPage', () => import('../features/drift/drift-page')),
    navigation: { group: 'Review', label: 'Drift', Count: DriftCount },
  },
  {
    path: '/pr',
    Component: page('PullRequestPage', () => import('../features/pull-request/pull-request-page')),
    navigation: { group: 'Review', label: 'Pull request' },
    needs: 'git',
  },
  {
    path: '/sessions',
    Component: page('SessionsPage', () => import('../features/sessions/sessions-page')),
    navigation: { group: 'Observe', label: 'Sessions' },
  },
  { path: '/sessions/:id', Component: page('SessionPage', () => import('../features/sessions/session-page')) },
  {
    path: '/receipts',
    Component: page('ReceiptsPage', () => import('../features/receipts/receipts-page')),
    navigation: { group: 'Observe', label: 'Receipts' },
  },
  { path: '/receipts/:id', Component: page('ReceiptPage', () => import('../features/receipts/receipt-page')) },
  {
    path: '/activity',
    Component: page('ActivityPage', () => import('../features/activity/activity-page')),
    navigation: { group: 'Observe', label: 'Activity' },
  },
  { path: '/team', Component: page('TeamPage', () => import('../features/team/team-page')) },
  { path: '/facts/:key', Component: page('FactPage', () => import('../features/fact/fact-page')) },
  {
    path: '/map',
    Component: page('MapPage', () => import('../features/map/map-page')),
    navigation: { group: 'Memory', label: 'Map' },
  },
  {
    path: '/playground',
    Component: page('PlaygroundPage', () => import('../features/playground/playground-page')),
    navigation: { group: 'Memory', label: 'Playground' },
  },
  {
    path: '/timeline',
    Component: page('TimelinePage', () => import('../features/timeline/timeline-page')),
    navigation: { group: 'Memory', label: 'Timeline' },
  },
  {
    path: '/work',
    Component: page('WorkPage', () => import('../features/work/work-page')),
    navigation: { group: 'Memory', label: 'Work' },
    needs: 'tracker',
  },
  {
    path: '/config',
    Component: page('ConfigPage', () => import('../features/config/config-page')),
    navigation: { group: 'Memory', label: 'Config' },
  },
];

export function pagesFor(checkout: ChosenCheckout | undefined): PageEntry[] {
  return checkout ? PAGES.filter(({ needs }) => !needs || checkout.has[needs]) : [];
}
