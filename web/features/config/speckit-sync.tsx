import type { ReactNode } from 'react';

export function SpeckitSync(): ReactNode {
  return null;
}
