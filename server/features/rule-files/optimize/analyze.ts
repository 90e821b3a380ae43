import { CANONICAL_RULES, VENDORS } from '#memory/sources/compiled';
import { sumBy } from '#platform/collections';
import { sha256 } from '#platform/ids';
import { redact } from '#platform/secrets';
import { atOnce, type Steps } from '#platform/turns';
import { MANIFEST_FORMAT, type AnalyzedSource, type Manifest, type PackedDocument } from '#shared/optimize';
import { project } from '../compile/projection';
import type { CheckTime } from './clock';
import { findNearCopies } from './near-copies';
import type { Source } from './sources';

const NOTICE =
  'A candidate for review, measured in bytes. Putting files together can change where their rules apply and which one wins.';

export interface Analysis {
  manifest: Manifest;
  /** The bytes of `context.md`. */
  pack: Buffer;
}

function isProjection(source: Source, agents: Source): boolean {
  const vendor = Object.values(VENDORS).find(({ path }) => path === source.path);
  return vendor !== undefined && source.bytes.equals(Buffer.from(project(agents.bytes.toString(), vendor)));
}

/** The root AGENTS.md stands for its copies wherever it is named. Otherwise the first of them does. */
function classify(sources: Source[], agents: Source | undefined): AnalyzedSource[] {
  const keepers = new Map(agents ? [[agents.sha256, agents.path]] : []);
  return sources.map((source) => {
    const { path, sha256: hash } = source;
    const file = { path, sha256: hash, bytes: source.bytes.length };
    if (agents && isProjection(source, agents))
      return { ...file, retained_path: agents.path, reason: 'verified_compiler_projection' };
    const keeper = keepers.get(hash) ?? path;
    keepers.set(hash, keeper);
    return { ...file, retained_path: keeper, reason: keeper === path ? 'retained' : 'exact_duplicate' };
  });
}

/** A separator names no path, so no file name can break out of its comment. */
function packed(retained: Source[], all: AnalyzedSource[]): { pack: Buffer; documents: PackedDocument[] } {
  const pieces: Buffer[] = [];
  let offset = 0;
  const documents = retained.map(({ path, bytes: written }, index) => {
    const bytes = Buffer.from(redact(written.toString()));
    const separator = Buffer.from(`${index === 0 ? '' : '\n'}<!-- context-document:${index + 1} -->\n`);
    pieces.push(separator, bytes);
    offset += separator.length + bytes.length;
    const aliases = all.filter((each) => each.retained_path === path && each.path !== path).map((each) => each.path);
    const place = { sha256: sha256(bytes), offset: offset - bytes.length, bytes: bytes.length };
    return { source_paths: [path, ...aliases], ...place, ...(!bytes.equals(written) && { redacted: true }) };
  });
  return { pack: Buffer.concat(pieces), documents };
}

/** It does no I/O, and the same files in the same order give the same bytes. */
export function* analyzeInSteps(sources: Source[], checkTime: CheckTime): Steps<Analysis> {
  const agents = sources.find(({ path }) => path === CANONICAL_RULES);
  const classified = classify(sources, agents);
  const retained = sources.filter((_, index) => classified[index]?.reason === 'retained');
  const { pack, documents } = packed(retained, classified);
  const agentsFirst = retained.toSorted((a, b) => Number(b === agents) - Number(a === agents));
  const input = sumBy(classified, ({ bytes }) => bytes);
  const manifest: Manifest = {
    format: MANIFEST_FORMAT,
    review_required: true,
    notice: NOTICE,
    sources: classified,
    documents,
    near_copies: yield* findNearCopies(agentsFirst, checkTime),
    input_bytes: input,
    payload_bytes: sumBy(documents, ({ bytes }) => bytes),
    pack_bytes: pack.length,
    saved_bytes: input - pack.length,
    pack_sha256: sha256(pack),
  };
  return { manifest, pack };
}

export function analyze(sources: Source[], checkTime: CheckTime): Analysis {
  return atOnce(analyzeInSteps(sources, checkTime));
}
