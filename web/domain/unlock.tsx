import { useState, type ReactNode } from 'react';
import { ApiError } from '../api/client';
import { Checkbox } from '../ui/fields';

export function isLockedError(error: Error | null): boolean {
  return error instanceof ApiError && error.code === 'LOCKED';
}

/** The consent that a change to a locked entry needs, and the box that gives it. */
export function useUnlock(): [unlock: boolean, box: ReactNode] {
  const [unlock, setUnlock] = useState(false);
  const box = (
    <Checkbox label="Change the locked entry" checked={unlock} onChange={(event) => setUnlock(event.target.checked)} />
  );
  return [unlock, box];
}
