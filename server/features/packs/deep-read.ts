import { pathsEndingIn } from '#memory/catalog/paths';
import { linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { bodyText, contextText, headingText, labelText, SHORTEST_LABEL } from '#memory/fact-text';
import { isPrivatePath } from '#memory/private-files';
import { sourceAt } from '#memory/sources/formats';
import { readInside, resolveInside } from '#platform/files';
import { printedHash } from '#platform/ids';
import { folderOf } from '#platform/repo-path';
import { sanitize } from '#platform/secrets';
import { decodeText, oneLine } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { Ranked } from './ranking/ranked';

const MOST_FILES = 3;
const OUTLINE_BYTES = 360;
const CONTEXT = 'Outline';
const DECLARATION =
  /^(?:(?:export|default|pub(?:\(crate\))?|public|abstract|async) )*(?:function\*?|class|interface|type|enum|def|fn|func|struct|trait|impl|module) [^={]{1,160}|^export (?:const|let) \w+/;
const HEADING = /^#{1,3} .{1,80}/;

/** The file's declarations or headings. Never values, which is where secrets are. */
function outlineOf(path: string, text: string): { line: number; content: string } | null {
  const pattern = /\.mdx?$/i.test(path) ? HEADING : DECLARATION;
  const found = text.split('\n').flatMap((line, index) => {
    const declaration = pattern.exec(line)?.[0].replace(/[\s:;(]{1,10}$/, '');
    return declaration ? [{ line: index + 1, text: oneLine(sanitize(declaration, 160)) }] : [];
  });
  let bytes = 0;
  const kept = found.filter((entry) => (bytes += Buffer.byteLength(entry.text) + 2) <= OUTLINE_BYTES);
  const more = found.length > kept.length ? `; ${found.length - kept.length} more` : '';
  return kept[0] ? { line: kept[0].line, content: `${kept.map((entry) => entry.text).join('; ')}${more}` } : null;
}

function mayOutline({ catalog, repository, survey }: Memory, path: string): boolean {
  const isListed = pathsEndingIn(catalog, path, 50).includes(path);
  const isPrivate = [path, resolveInside(repository.root, path) ?? path].some((name) => isPrivatePath(survey, name));
  return isListed && !isPrivate && !sourceAt(path) && linkedFacts(catalog, 'file', [path], 1).length === 0;
}

function outlineFact(path: string, line: number, content: string): Fact {
  const id = `f-${printedHash(12, path, content)}`;
  const bytes = (text: string): number => Buffer.byteLength(text);
  const lists = { globs: [], patterns: [], scopeTags: [], tags: [], items: [], commands: [], files: [path] };
  const marks = { onRequest: true, isRule: false, pinned: false, locked: false, superseded: false, verifiedAt: null };
  return {
    id,
    key: `${path}#outline/outline`,
    source: path,
    line,
    endLine: line,
    section: 'outline',
    entryId: 'outline',
    context: CONTEXT,
    content,
    folder: folderOf(path),
    ...lists,
    ...marks,
    tokens: bytes(bodyText(content)),
    framing: {
      label: bytes(labelText(id.slice(0, SHORTEST_LABEL))),
      context: bytes(contextText(CONTEXT)),
      heading: bytes(headingText(path)),
    },
  };
}

/** Outlines of the named files that no fact is about. Their cost is their bytes, since they were never counted. */
export function deepRead(memory: Memory, files: string[]): Ranked[] {
  const uncovered = files.filter((path) => mayOutline(memory, path)).slice(0, MOST_FILES);
  return uncovered.flatMap((path): Ranked[] => {
    const decoded = decodeText(readInside(memory.repository.root, path, LIMITS.sourceBytes));
    const outline = 'code' in decoded ? null : outlineOf(path, decoded.text);
    if (!outline) return [];
    const assessment = { signals: {}, matched: { file: path }, isRelevant: true, governs: false, isUnscored: true };
    const fact = outlineFact(path, outline.line, outline.content);
    return [
      { ...assessment, fact, reasons: ['DEEP_READ'], score: 0, priority: 0, category: 'reserve', required: null },
    ];
  });
}
