import { stripControls } from '#platform/text';
import type { Format } from '../formats';
import { emptyReading, type SourceReading } from '../source';
import { splitMarkdown } from './blocks';
import { globList, splitFrontMatter, unquote } from './front-matter';
import { parseBlocks } from './parse';
import { prepareMarkdown } from './prepare';

function readScope(format: Format, values: Map<string, string>): Pick<SourceReading, 'globs' | 'onRequest'> {
  if (!format.scopeKey) return { globs: [], onRequest: false };
  const trigger = unquote(values.get('trigger')).toLowerCase();
  const isAlways = unquote(values.get('alwaysapply')).toLowerCase() === 'true' || trigger === 'always_on';
  if (isAlways) return { globs: [], onRequest: false };
  if (trigger === 'manual' || trigger === 'model_decision') return { globs: [], onRequest: true };
  const globs = globList(values.get(format.scopeKey));
  return { globs, onRequest: globs.length === 0 && (format.onRequestByDefault === true || trigger === 'glob') };
}

export function readMarkdown(written: string, format: Format): SourceReading {
  // Pasted text has no-break spaces where its author sees ordinary ones, and colour codes that would hide a list's mark.
  const text = stripControls(written).replaceAll('\u00A0', ' ');
  const { values, body } = splitFrontMatter(text);
  const prepared = prepareMarkdown(body, format.imports === true);
  const blocks = parseBlocks(prepared.text);
  if ('code' in blocks) return emptyReading([blocks]);
  const description = unquote(values.get('description'));
  const facts = splitMarkdown(prepared, blocks).map((fact) => ({
    ...fact,
    keywords: `${fact.keywords} ${description}`,
  }));
  return { ...emptyReading(prepared.problems), ...readScope(format, values), imports: prepared.imports, facts };
}
