import { on, once } from 'node:events';
import { getPriority, setPriority } from 'node:os';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { sumBy } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { packagePath } from '#platform/package';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { readEntries, type Batch, type ReadingJob } from './read-entries';

// Reading transcripts takes about as long as recording them, so a large import does both at once.

/** Enough to keep the thread busy through the longest transaction, and little enough for memory to stay small. */
const BATCHES_AHEAD = 64;
/** A batch counts once more for each so many characters that its edits wrote. */
const BATCH_CHARACTERS = 125_000;
const YIELDING = 8;
const THREAD_MEMORY = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 160 };

function weightOf({ entries }: Batch): number {
  const written = entries.flatMap(({ entry }) => ('call' in entry ? (entry.whole?.written ?? []) : []));
  return 1 + sumBy(written, ({ added, removed }) => added.length + (removed?.length ?? 0)) / BATCH_CHARACTERS;
}

/** The thread's whole program. It is sent a message for each batch that has been taken, and sends null at the end. */
export async function runReadingThread(): Promise<void> {
  const job: ReadingJob = workerData;
  if (!parentPort) return;
  // Recording is the slower half, and should not wait for a core. Only Linux keeps a priority for each thread.
  if (process.platform === 'linux') setPriority(Math.min(19, getPriority() + YIELDING));
  const ahead: number[] = [];
  parentPort.on('message', () => ahead.shift());
  for await (const batch of readEntries(job)) {
    parentPort.postMessage(batch);
    ahead.push(weightOf(batch));
    while (sumBy(ahead, (weight) => weight) >= BATCHES_AHEAD) await once(parentPort, 'message');
  }
  parentPort.postMessage(null);
}

async function* readInThread(job: ReadingJob): AsyncGenerator<Batch, void> {
  const thread = new Worker(packagePath('dist', 'transcripts.cjs'), { workerData: job, resourceLimits: THREAD_MEMORY });
  try {
    for await (const [message] of on(thread, 'message')) {
      const batch: Batch | null = message;
      if (!batch) return;
      thread.postMessage(null);
      yield batch;
    }
  } finally {
    await thread.terminate();
  }
}

export function batchesOf(job: ReadingJob): AsyncGenerator<Batch, void> {
  const files = job.sessions.flatMap(({ parts }) => parts);
  const bytes = sumBy(files, ({ path }) => statOrNull(path)?.size ?? 0);
  return bytes >= IMPORT_LIMITS.threadBytes ? readInThread(job) : readEntries(job);
}
