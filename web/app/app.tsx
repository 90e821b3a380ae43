import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createBrowserRouter, RouterProvider } from 'react-router';
import { Crashed, NotFound } from './dead-ends';
import { PAGES } from './pages';
import { Shell } from './shell';

// The daemon is on this machine: being offline does not matter, and it announces its own changes.
const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

const pages = [...PAGES.map(({ path, Component }) => ({ path, Component })), { path: '*', Component: NotFound }];
const router = createBrowserRouter([{ Component: Shell, children: [{ ErrorBoundary: Crashed, children: pages }] }]);

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queries}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  );
}
