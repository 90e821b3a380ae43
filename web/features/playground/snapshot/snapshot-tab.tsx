import type { ReactNode } from 'react';

export function SnapshotTab(): ReactNode {
  return null;
}
