import { lazy, type ComponentType } from 'react';

export const NAVIGATION_GROUPS = ['Review', 'Observe', 'Memory'] as const;

export interface PageEntry {
  path: string;
  Component: ComponentType;
  /** Its place in the sidebar. `Count` shows how much is waiting there. */
  navigation?: { group: (typeof NAVIGATION_GROUPS)[number]; label: string; Count?: ComponentType };
}

/** Each page's code is fetched when it is first opened. */
function page<Name extends string>(
  name: Name,
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
): ComponentType {
  return lazy<ComponentType>(async () => ({ default: (await load())[name] }));
}

export const PAGES: PageEntry[] = [
  {
    path: '/',
    Component: page('OverviewPage', () => import('../features/overview/overview-page')),
    navigation: { group: 'Review', label: 'Overview' },
  },
  {
    path: '/receipts',
    Component: page('ReceiptsPage', () => import('../features/receipts/receipts-page')),
    navigation: { group: 'Observe', label: 'Receipts' },
  },
  { path: '/receipts/:id', Component: page('ReceiptPage', () => import('../features/receipts/receipt-page')) },
  { path: '/facts/:key', Component: page('FactPage', () => import('../features/fact/fact-page')) },
  {
    path: '/playground',
    Component: page('PlaygroundPage', () => import('../features/playground/playground-page')),
    navigation: { group: 'Memory', label: 'Playground' },
  },
  {
    path: '/config',
    Component: page('ConfigPage', () => import('../features/config/config-page')),
    navigation: { group: 'Memory', label: 'Config' },
  },
];
