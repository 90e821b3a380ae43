import { Readable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const NEWLINE = 10;

/** The SDK copies all that it holds whenever more arrives, which takes seconds for a long message that comes in pieces. */
async function* wholeLines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of input) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    held.push(chunk.subarray(end));
  }
}

/** A hook's event may hold a whole file. By default the SDK hangs up on a message of over 10 MiB. */
export function stdioTransport(): StdioServerTransport {
  return new StdioServerTransport(Readable.from(wholeLines(process.stdin)), process.stdout, {
    maxBufferSize: Infinity,
  });
}
