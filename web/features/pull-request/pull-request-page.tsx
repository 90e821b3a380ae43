import type { ReactNode } from 'react';

export function PullRequestPage(): ReactNode {
  return null;
}
