import type { ReactNode } from 'react';

export function TiersTab(): ReactNode {
  return null;
}
