import type { ReactNode } from 'react';

export function Witnesses(): ReactNode {
  return null;
}
