import type { ReactNode } from 'react';

export function DuplicatesTab(): ReactNode {
  return null;
}
