const QUIET_MS = 300;
const CLEAR_LINE = '\r\u001B[K';

/** Shows the latest step on one line of a terminal, once the work has taken long enough to notice. */
export async function withProgress<Result>(
  work: (progress: (step: string) => void) => Promise<Result>,
  stream: { isTTY?: boolean; write: (text: string) => unknown } = process.stderr,
): Promise<Result> {
  if (!stream.isTTY || process.env.TERM === 'dumb') return work(() => {});
  const startedAt = performance.now();
  let latest = '';
  let shown = '';
  const show = (): void => {
    if (latest === shown || performance.now() - startedAt < QUIET_MS) return;
    shown = latest;
    stream.write(`${CLEAR_LINE}${shown}…`);
  };
  const timer = setInterval(show, QUIET_MS);
  try {
    return await work((step) => {
      latest = step;
      show();
    });
  } finally {
    clearInterval(timer);
    if (shown !== '') stream.write(CLEAR_LINE);
  }
}
