import type { ReactNode } from 'react';

export function Criteria(_props: { itemId: string }): ReactNode {
  return null;
}
