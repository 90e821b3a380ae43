import { isRecord } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { Conversation } from './conversation';
import { rowsOf } from './files';
import type { Part, Reading, Row, TranscriptEvent, TranscriptFormat } from './reader';

/** Null stands for a row that gave no event, so that the caller can pause in a long stretch of them. */
type Stream = Generator<TranscriptEvent | null, void>;

export function newReading(): Reading {
  return { tellsRules: false, isOpen: false, badLines: new Map() };
}

function* eventsOfPart(agent: string, format: TranscriptFormat, part: Part, reading: Reading): Stream {
  const conversation = new Conversation(agent, part, reading);
  const read = format.rowReader(conversation);
  const isRead = (row: Row): boolean => {
    try {
      if (isRecord(row)) read(row);
      return row !== 'broken' && row !== 'unfinished';
    } catch (error) {
      // A field that every such row has is missing.
      if (error instanceof CtxkitError) return false;
      throw error;
    }
  };
  let [line, wasRead] = [0, true];
  for (const row of format.database?.rowsOf(part.path) ?? rowsOf(part.path, format.shorten)) {
    line++;
    const isNowRead = isRead(row);
    if (!isNowRead) {
      const { first = line, count = 0 } = reading.badLines.get(part.path) ?? {};
      reading.badLines.set(part.path, { first, count: count + 1 });
      if (wasRead && row !== 'unfinished') conversation.gap(line);
    }
    wasRead = isNowRead;
    yield* conversation.ready.length > 0 ? conversation.ready.splice(0) : [null];
  }
  conversation.end();
  yield* conversation.ready;
}

interface Source {
  stream: Stream;
  /** A file is not begun until the session reaches its start. */
  next: TranscriptEvent | null;
  at: string;
}

/** The events of one session, with those of its subagents among them in the order of time. The main file comes first. */
export function* eventsOfSession(agent: string, format: TranscriptFormat, parts: Part[], reading: Reading): Stream {
  let sources = parts.map((part, index): Source => ({
    stream: eventsOfPart(agent, format, part, reading),
    next: null,
    at: index === 0 ? '' : part.startedAt,
  }));
  while (sources.length > 0) {
    const source = sources.reduce((earliest, other) => (other.at < earliest.at ? other : earliest));
    yield source.next;
    const step = source.stream.next();
    if (step.done) sources = sources.filter((other) => other !== source);
    else [source.next, source.at] = [step.value, step.value?.at ?? source.at];
  }
}
