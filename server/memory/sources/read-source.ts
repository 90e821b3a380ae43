import { unique } from '#platform/collections';
import { isUsableGlob } from '#platform/globs';
import { shortHash } from '#platform/ids';
import { redact } from '#platform/secrets';
import { decodeText, stripControls, type Refusal } from '#platform/text';
import { mergeMarkerRefusal } from '#platform/yaml-tree';
import { buildFacts, type IndexedFact } from './build-facts';
import { readCtx } from './ctx/reader';
import { CTX_FORMAT, formatNamed } from './formats';
import { readMarkdown } from './markdown/reader';
import { emptyReading, type Problem, type SourceEntry, type SourceReading, type SourceTraits } from './source';

export interface IndexedSource {
  traits: SourceTraits;
  facts: IndexedFact[];
  /** Of the text, so that line ends and encoding do not change it. */
  checksum: string;
}

const MOST_PROBLEMS = 50;

function refused(refusal: Refusal): SourceReading {
  return emptyReading([{ severity: 'error', ...refusal }]);
}

function readText(source: SourceEntry, text: string): SourceReading {
  if (source.format === CTX_FORMAT) return readCtx(text);
  // A rule file may show conflict markers in an example.
  const unmerged = mergeMarkerRefusal(text.replaceAll(/^```[^]*?^```/gm, (block) => block.replaceAll(/[<>]/g, ' ')));
  return unmerged ? refused(unmerged) : readMarkdown(text, formatNamed(source.format));
}

function globProblems({ facts, globs, neverRead, neverLog }: SourceReading): Problem[] {
  const all = unique([
    ...globs,
    ...neverRead,
    ...neverLog,
    ...facts.flatMap(({ fields }) => fields?.scope?.paths ?? []),
  ]);
  return all
    .filter((glob) => !isUsableGlob(glob))
    .map((glob) => ({
      severity: 'error',
      code: 'INVALID_GLOB',
      line: 1,
      message: `the pattern "${glob.slice(0, 60)}" is too complex`,
    }));
}

/** This module brings in the parsers and the tokenizer. Load it only when a source has changed. */
export function readSource(source: SourceEntry, bytes: Uint8Array | Refusal): IndexedSource {
  const decoded = 'code' in bytes ? bytes : decodeText(bytes);
  const reading = 'code' in decoded ? refused(decoded) : readText(source, decoded.text);
  const found = [...reading.problems, ...globProblems(reading)];
  const facts = buildFacts(source, reading, found);
  const problems = found
    .slice(0, MOST_PROBLEMS)
    .map((problem) => ({ ...problem, message: redact(stripControls(problem.message)) }));
  const { facts: _drafts, ...traits } = reading;
  const refs = traits.refs.map((ref) => ({ ...ref, target: redact(ref.target) }));
  const checksum = 'code' in decoded ? '' : `sha256:${shortHash(64, decoded.text)}`;
  return { traits: { ...traits, refs, problems }, facts, checksum };
}
