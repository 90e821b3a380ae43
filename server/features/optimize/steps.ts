import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** Work that may be paused wherever it yields. */
export type Steps<Result> = Generator<void, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Lets a daemon answer other requests between the steps. */
export async function inTurns<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) await yieldToEventLoop();
  return step.value;
}
