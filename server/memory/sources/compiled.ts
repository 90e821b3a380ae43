import { shortHash } from '#platform/ids';

/** The root file that `ctxkit compile` projects for each vendor. */
export const CANONICAL_RULES = 'AGENTS.md';

const SEAL = /^<!-- Compiled from AGENTS\.md by ctxkit \(([\da-f]{12})\)\..*\n/m;
/** Further down, a seal is only quoted. */
const SEAL_WITHIN = 300;

/** The seal holds a checksum of the rest, so that an edit by hand is noticed and never overwritten. */
export function sealed(opening: string, body: string): string {
  const checksum = shortHash(12, opening, body);
  return `${opening}<!-- Compiled from AGENTS.md by ctxkit (${checksum}). Edit that file, then run \`ctxkit compile\`. -->\n${body}`;
}

/** For text with `\n` line ends. */
export function sealOf(text: string): 'intact' | 'broken' | 'none' {
  const seal = SEAL.exec(text.slice(0, SEAL_WITHIN));
  if (!seal) return 'none';
  const checksum = shortHash(12, text.slice(0, seal.index), text.slice(seal.index + seal[0].length));
  return checksum === seal[1] ? 'intact' : 'broken';
}
