// V8's settings suit a browser's page. These change them for the whole process, from the moment of the call.
import { setFlagsFromString } from 'node:v8';

/** V8 lets the heap grow to four times what is in use before it collects. */
export function limitHeapGrowth(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}

/** For a long life in which each task leaves only garbage. */
export function keepYoungHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** Inlining nearly doubles the work of V8's compiler, on another core, and gains nothing in a short run. */
export function compileWithoutInlining(): void {
  setFlagsFromString('--no-turbo-inlining');
}
