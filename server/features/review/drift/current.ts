import { codeMark } from '#memory/catalog/drift/mark';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { detectDrift, type Drift, type Progress } from './detect';
import type { Finding } from './finding';

/** Edits to code change no input that is cheap to watch, so a result is kept only this long. */
const REUSE_MS = 5000;
/** A slow check is kept longer, so that a large repository spends at most this share of its time on it. */
const BUSIEST_SHARE = 0.05;
/** Longer than a page should wait for its badges. */
const SLOW_MS = 2000;

interface Check {
  inputs: string;
  drift: Promise<Drift>;
  /** Null while it runs. */
  keptUntil: number | null;
  /** The latest finished result, if it was slow to get. */
  standIn: Drift | null;
  hasStoodIn: boolean;
}

const latest = new WeakMap<Workspace, Check>();
const corrections = new WeakMap<Workspace, number>();

/** Rises when a check ends for which an older result was given out, so that pages know to ask again. */
export function driftCorrections(workspace: Workspace): number {
  return corrections.get(workspace) ?? 0;
}

function start(workspace: Workspace, inputs: string, run: () => Promise<Drift>): Check {
  const startedAt = performance.now();
  const standIn = latest.get(workspace)?.standIn ?? null;
  const check: Check = { inputs, drift: run(), keptUntil: null, standIn, hasStoodIn: false };
  const settle = (drift: Drift | null): void => {
    const tookMs = performance.now() - startedAt;
    check.keptUntil = drift ? startedAt + Math.max(REUSE_MS, tookMs / BUSIEST_SHARE) : 0;
    check.standIn = tookMs > SLOW_MS ? drift : null;
    if (check.hasStoodIn) corrections.set(workspace, driftCorrections(workspace) + 1);
  };
  check.drift.then(settle, () => settle(null));
  latest.set(workspace, check);
  return check;
}

async function checkFor(workspace: Workspace, mayReuse: boolean, progress?: Progress): Promise<Check> {
  const memory = await workspace.memory();
  const inputs = JSON.stringify([memory.survey.digest, codeMark(memory.catalog), memory.config.files]);
  const serves = ({ keptUntil }: Check): boolean => keptUntil === null || (mayReuse && performance.now() < keptUntil);
  const known = latest.get(workspace);
  return known?.inputs === inputs && serves(known)
    ? known
    : start(workspace, inputs, () => detectDrift(memory, '', progress));
}

/** A recent result, but never one from before a change to memory or to git. */
export async function recentDrift(workspace: Workspace): Promise<Drift> {
  return (await checkFor(workspace, true)).drift;
}

/**
 * Drift for the whole repository. Requests that overlap share one check. `mayReuse` accepts a recent result and,
 * where checks are slow, the last one while the next is under way.
 */
export async function currentDrift(workspace: Workspace, mayReuse = false, progress?: Progress): Promise<Drift> {
  const check = await checkFor(workspace, mayReuse, progress);
  if (!mayReuse || check.keptUntil !== null || !check.standIn) return check.drift;
  check.hasStoodIn = true;
  return check.standIn;
}

export async function requireFinding(
  workspace: Workspace,
  id: string,
): Promise<{ finding: Finding; head: string | null }> {
  const { findings, dismissed, head } = await currentDrift(workspace, true);
  const finding = [...findings, ...dismissed].find((each) => each.id === id);
  if (finding) return { finding, head };
  throw new CtxkitError('not_found', `There is no finding ${id}. It may have been resolved.`);
}
