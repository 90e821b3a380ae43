import { parseBlocks } from '#platform/markdown/blocks';
import { headingsOf, type Markdown } from '#platform/markdown/document';
import { globList, unquote } from '#platform/markdown/front-matter';
import { hostSectionsUnder } from '../compiled';
import type { Format } from '../formats';
import { emptyReading, type Reach, type SourceReading } from '../source';
import { withPieces } from './pieces';
import { prepareMarkdown } from './prepare';
import { splitMarkdown } from './split';

/** How Cursor and Continue, Windsurf and Kiro say when a rule file is loaded. */
const MODE_KEYS = ['alwaysapply', 'trigger', 'inclusion'];

function readScope(format: Format, values: Map<string, string>): Reach {
  if (!format.scopeKey) return { globs: [], onRequest: format.onRequestByDefault === true };
  const modes = MODE_KEYS.map((key) => unquote(values.get(key)).toLowerCase());
  const isIn = (...wanted: string[]): boolean => modes.some((mode) => wanted.includes(mode));
  const written = globList(values.get(format.scopeKey));
  const globs = format.globsFromRoot
    ? written.map((glob) => glob.replace(/^(!?)(?=[^/!]+$)(?!\*\*$)/, '$1./'))
    : written;
  // Claude Code and Copilot know no such key, and go by the globs alone.
  const isOverruled = (format.host === 'claude' || format.host === 'copilot') && globs.length > 0;
  if (isIn('true', 'always_on', 'always') && !isOverruled) return { globs: [], onRequest: false, isAlways: true };
  if (isIn('manual', 'model_decision', 'auto')) return { globs: [], onRequest: true };
  const waits = format.onRequestByDefault === true || isIn('glob', 'filematch');
  const isOptional = format.host === 'continue' && (isIn('false') || values.has('regex'));
  return { globs, onRequest: globs.length === 0 && (waits || isOptional) };
}

export function readMarkdown(markdown: Markdown, format: Format, readsToolsBlocks = false): SourceReading {
  const { frontMatter: values } = markdown;
  const prepared = prepareMarkdown(markdown, format.imports === true, readsToolsBlocks);
  const blocks =
    markdown.refusal ?? (prepared.text === markdown.visible ? markdown.blocks : parseBlocks(prepared.text));
  if ('code' in blocks) return emptyReading([{ severity: 'error', ...blocks }]);
  const description = unquote(values.get('description'));
  const facts = withPieces(splitMarkdown(prepared, blocks), prepared.text, blocks).map((fact) => ({
    ...fact,
    keywords: `${fact.keywords} ${description}`,
  }));
  const excluded = globList(values.get('excludeagent')).map((agent) => agent.toLowerCase());
  const reach = { ...readScope(format, values), excludeAgent: excluded.length > 0 ? excluded : undefined };
  const hostSections = hostSectionsUnder(headingsOf(markdown));
  return { ...emptyReading(prepared.problems), ...reach, imports: prepared.imports, facts, hostSections };
}
