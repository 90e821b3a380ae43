import { unique } from '#platform/collections';
import { globFault } from '#platform/globs';
import { shortHash } from '#platform/ids';
import { blanked, codeBlocksIn, parseMarkdown, spanOf } from '#platform/markdown/document';
import { redact } from '#platform/secrets';
import { decodeText, stripControls, type Refusal } from '#platform/text';
import { mergeMarkerRefusal } from '#platform/yaml/tree';
import { LIMITS } from '#shared/limits';
import { salvageIgnoreLists } from '../workspace/salvage';
import { buildFacts, type IndexedFact } from './build-facts';
import { sealOf } from './compiled';
import { readRecord } from './ctx/history';
import { readCtx } from './ctx/reader';
import { CTX_FORMAT, formatNamed, PLANNING_FORMAT } from './formats';
import { withPinned } from './markdown/pinned';
import { readMarkdown } from './markdown/reader';
import { readPlanning } from './planning/reader';
import { emptyReading, type Problem, type SourceEntry, type SourceReading, type SourceTraits } from './source';

export interface IndexedSource {
  traits: SourceTraits;
  facts: IndexedFact[];
  /** Of the text, so that line ends and encoding do not change it. */
  checksum: string;
}

function refused(refusal: Refusal): SourceReading {
  return emptyReading([{ severity: 'error', ...refusal }]);
}

export function readText(source: SourceEntry, text: string, root?: string): SourceReading {
  if (source.format === CTX_FORMAT)
    return readCtx(text, root === undefined ? [] : source.revisions?.map((path) => readRecord(root, path)));
  // Pasted text may have colour codes, which would hide a list's mark.
  const markdown = parseMarkdown(stripControls(text));
  // A rule file may show conflict markers in an example.
  const unmerged = mergeMarkerRefusal(blanked(markdown.text, codeBlocksIn(markdown.blocks).map(spanOf)));
  if (unmerged) return refused(unmerged);
  const format = formatNamed(source.format);
  const reading =
    source.format === PLANNING_FORMAT
      ? readPlanning(markdown, format)
      : withPinned(readMarkdown(markdown, format), markdown, format, source.pinned);
  // A compiled file only repeats AGENTS.md, perhaps as it once was.
  return sealOf(text) === 'intact' ? { ...reading, facts: [] } : reading;
}

function withSalvagedPolicy(reading: SourceReading, bytes: Uint8Array): SourceReading {
  if (!reading.problems.some(({ severity }) => severity === 'error')) return reading;
  const salvaged = salvageIgnoreLists(bytes);
  return {
    ...reading,
    neverRead: unique([...reading.neverRead, ...salvaged.neverRead]),
    neverLog: unique([...reading.neverLog, ...salvaged.neverLog]),
  };
}

function globProblems({ facts, globs, neverRead, neverLog }: SourceReading): Problem[] {
  const problems = (written: string[], use: 'scope' | 'ignore', line: number): Problem[] =>
    written.flatMap((glob) => {
      const fault = globFault(glob, use);
      return fault ? [{ ...fault, code: 'INVALID_GLOB', line }] : [];
    });
  return [
    ...problems(globs, 'scope', 1),
    ...problems([...neverRead, ...neverLog], 'ignore', 1),
    ...facts.flatMap(({ fields, line }) => problems(fields?.scope?.paths ?? [], 'scope', line)),
  ];
}

/**
 * This module brings in the parsers and the tokenizer. Load it only when a source has changed.
 * With a `root`, the source's `revisions` are read too.
 */
export function readSource(source: SourceEntry, bytes: Uint8Array | Refusal, root?: string): IndexedSource {
  const decoded = 'code' in bytes ? bytes : decodeText(bytes);
  const read = 'code' in decoded ? refused(decoded) : readText(source, decoded.text, root);
  const reading = source.format === CTX_FORMAT && !('code' in bytes) ? withSalvagedPolicy(read, bytes) : read;
  const found = [...reading.problems, ...globProblems(reading)];
  if (source.globs?.length) reading.globs = source.globs;
  const facts = buildFacts(source, reading, found);
  const problems = found
    .slice(0, LIMITS.sourceProblems)
    .map((problem) => ({ ...problem, message: redact(stripControls(problem.message)) }));
  const { facts: _drafts, ...traits } = reading;
  const refs = traits.refs.map((ref) => ({ ...ref, target: redact(ref.target) }));
  const checksum = 'code' in decoded ? '' : `sha256:${shortHash(64, decoded.text)}`;
  return { traits: { ...traits, refs, problems, pinned: source.pinned, revisions: source.revisions }, facts, checksum };
}
