import { createInterface } from 'node:readline';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { stripControls } from '#platform/text';
import type { ConflictDetail, MergeSegment, ResolveInput } from '#shared/conflicts';

type Answer = Partial<ResolveInput>;

const TAKEN = { all: 'taken', part: 'merged in', none: 'not taken' };

function segmentText(segment: MergeSegment): string {
  return segment.kind === 'overlap'
    ? `{${segment.options.map(({ text }) => text ?? '(removed)').join(' | ')}}`
    : segment.text;
}

export function describeConflict({
  id,
  kind,
  title,
  ctx_path,
  section,
  key,
  sides,
  fields,
  diff,
  resolution,
  status,
  reopened_as,
}: ConflictDetail): string {
  const names = sides.map(
    ({ id: side, author, session_id, branch, reason, taken }, index) =>
      `${index + 1}. ${unique([author, session_id, branch, side, taken && TAKEN[taken]])
        .filter(Boolean)
        .join(' · ')}${reason ? `\n   ${reason}` : ''}`,
  );
  const blocks = fields.map((field) =>
    [
      `${field.field}:`,
      kind !== 'opposite' && `  base: ${field.base ?? '(none)'}`,
      ...field.sides.map(({ text }, index) => `  ${index + 1}: ${text ?? '(removed)'}`),
      kind !== 'opposite' && `  merged: ${field.merge.map(segmentText).join('')}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  const head = `${title}\n${[id, ctx_path, section, key].filter(Boolean).join(' · ')}`;
  return [
    head,
    names.join('\n'),
    diff.trimEnd(),
    ...blocks,
    ...sides.map(
      ({ rule }) =>
        status === 'active' &&
        rule?.fact_key &&
        `Taking side ${sides.length} ${rule.remains === null ? `removes that rule from ${rule.source}.` : `leaves this of the rule in ${rule.source}: ${rule.remains}`}`,
    ),
    resolution &&
      `${status === 'undone' ? 'Undone. It had been resolved' : 'Resolved'} (${resolution.strategy}): ${resolution.result}`,
    reopened_as && `It is open again: \`ctxkit conflicts show ${reopened_as}\`.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function stopped(): CtxkitError {
  return new CtxkitError('conflict', 'Stopped. The conflict is still there.');
}

/** Asks a person at a terminal how to resolve it. */
export async function askForResolution(
  conflict: ConflictDetail,
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
): Promise<Answer> {
  const terminal = createInterface({ input, output });
  // `question` would drop a line that is typed or pasted before it is asked.
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string> => {
    output.write(stripControls(question));
    // For redrawing only: `prompt` cannot be called once the input has ended.
    terminal.setPrompt(stripControls(question));
    const line = await lines.next();
    if (line.done) throw stopped();
    return line.value;
  };
  const canMerge = conflict.kind !== 'opposite';
  const sideAt = (answer: string): string | undefined => conflict.sides[Number(answer) - 1]?.id;
  const pickEach = async (): Promise<string[]> => {
    const picks: string[] = [];
    for (const segment of conflict.fields.flatMap(({ merge }) => merge)) {
      if (segment.kind !== 'overlap') continue;
      const options = segment.options.map(({ text }, index) => `[${index + 1}] ${text ?? '(removed)'}`).join('  ');
      let side: string | undefined;
      while (side === undefined) side = sideAt(await ask(`Instead of "${segment.was}": ${options} > `));
      picks.push(side);
    }
    return picks;
  };
  try {
    output.write(`${stripControls(describeConflict(conflict))}\n\n`);
    for (;;) {
      const answer = (
        await ask(
          `[1-${conflict.sides.length}] take a side, ${canMerge ? '[m]erge, ' : ''}keep [b]oth, [t]ype, [r]eject, [q]uit > `,
        )
      ).trim();
      if (sideAt(answer)) return { strategy: 'accept', accept: sideAt(answer) };
      if (answer === 'm' && canMerge) return { strategy: 'three-way-merge', picks: await pickEach() };
      if (answer === 't') return { text: await ask('New text > ') };
      if (answer === 'b' || answer === 'r') return { strategy: answer === 'b' ? 'keep-both' : 'reject' };
      if (answer === 'q') throw stopped();
    }
  } finally {
    terminal.close();
  }
}
