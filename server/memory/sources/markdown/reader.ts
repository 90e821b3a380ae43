import { lineAt, stripControls } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { Format } from '../formats';
import { emptyReading, type Problem, type SourceReading } from '../source';
import { splitMarkdown } from './blocks';
import { globList, splitFrontMatter, unquote } from './front-matter';
import { prepareMarkdown } from './prepare';

// The parser's time grows with the square of the nesting.
const TOO_DEEP = new RegExp(
  String.raw`^(?:[ \t]{0,4}(?:>|[-*+] |\d{1,9}[.)] )){${LIMITS.markdownDepth + 1}}|^[ \t]{${LIMITS.markdownIndent + 1},}[-*+] `,
  'm',
);

function readScope(format: Format, values: Map<string, string>): Pick<SourceReading, 'globs' | 'onRequest'> {
  if (!format.scopeKey) return { globs: [], onRequest: false };
  const trigger = unquote(values.get('trigger')).toLowerCase();
  const isAlways = unquote(values.get('alwaysapply')).toLowerCase() === 'true' || trigger === 'always_on';
  if (isAlways) return { globs: [], onRequest: false };
  if (trigger === 'manual' || trigger === 'model_decision') return { globs: [], onRequest: true };
  const globs = globList(values.get(format.scopeKey));
  return { globs, onRequest: globs.length === 0 && (format.onRequestByDefault === true || trigger === 'glob') };
}

/** Ask before parsing. */
export function nestingProblem(text: string): Problem | null {
  const deep = text.search(TOO_DEEP);
  if (deep === -1) return null;
  return { severity: 'error', code: 'TOO_DEEP', line: lineAt(text, deep), message: 'is nested too deeply' };
}

export function readMarkdown(written: string, format: Format): SourceReading {
  // Pasted text has no-break spaces where its author sees ordinary ones, and colour codes that would hide a list's mark.
  const text = stripControls(written).replaceAll('\u00A0', ' ');
  const tooDeep = nestingProblem(text);
  if (tooDeep) return emptyReading([tooDeep]);
  const { values, body } = splitFrontMatter(text);
  const prepared = prepareMarkdown(body, format.imports === true);
  const description = unquote(values.get('description'));
  const facts = splitMarkdown(prepared).map((fact) => ({ ...fact, keywords: `${fact.keywords} ${description}` }));
  return { ...emptyReading(prepared.problems), ...readScope(format, values), imports: prepared.imports, facts };
}
