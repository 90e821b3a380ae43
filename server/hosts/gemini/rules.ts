import { dirname, join, resolve } from 'node:path';
import { unique } from '#platform/collections';
import { parseObject } from '#platform/json-text';
import type { RuleText } from '../events';
import { fieldOf } from '../payload';
import { settingsIn, userFolder, type Moment, type RuleLoading, type SessionPlace } from '../rule-loading';
import { textsOf } from '../transcripts/rows';
import { tailOf } from '../transcripts/tail';

const OWN_FILE = 'GEMINI.md';
export const SESSION_CONTEXT = '<session_context>';
const RULE_FILE = /^--- Context from: (.+) ---\n([^]*?)\n--- End of Context from: \1 ---$/gm;
const IMPORT = /<!-- Imported from: (.+) -->\n([^]*?)\n<!-- End of import from: \1 -->/g;
export const DISCOVERED = '\n--- Newly Discovered Project Context ---\n';

/** The host puts the text of an import in place of its line, and this takes it out again. */
function withImportsApart(path: string, text: string): RuleText[] {
  const imported = [...text.matchAll(IMPORT)].flatMap(([, name = '', inner = '']) =>
    withImportsApart(resolve(dirname(path), name), inner),
  );
  return [{ path, text: text.replaceAll(IMPORT, '@$1') }, ...imported];
}

export function rulesIn(text: string, cwd: string): RuleText[] {
  return [...text.matchAll(RULE_FILE)].flatMap(([, path = '', inner = '']) =>
    withImportsApart(resolve(cwd, path), inner),
  );
}

/** The files that it has added to a tool's result. Undefined for a result with no text. */
export function discoveredIn(response: unknown): string[] | undefined {
  const content = fieldOf(response, 'llmContent');
  if (content === undefined) return undefined;
  const [, ...added] = `\n${textsOf(content).join('\n')}`.split(DISCOVERED);
  return rulesIn(added.at(-1) ?? '', '').map(({ path }) => path);
}

/** A session's first message holds the files that it began with. */
function reported({ transcript, subagent, call }: Moment): string[] | null {
  if (subagent !== null || call !== undefined) return null;
  const opening = tailOf(transcript)
    .lines.filter((line) => line.includes(SESSION_CONTEXT))
    .map((line) => textsOf(parseObject(line)?.content).join('\n'))
    .findLast((text) => text.startsWith(SESSION_CONTEXT));
  return opening === undefined ? null : rulesIn(opening, '').map(({ path }) => path);
}

/** The project's `context.fileName` replaces the user's, and either adds to its own file. */
function configured(place: SessionPlace): Partial<RuleLoading> {
  const folders = [userFolder(place, '.gemini', 'tmp', 2), join(place.folders.at(-1) ?? '', '.gemini')];
  const named = folders
    .map((folder) => fieldOf(settingsIn(join(folder, 'settings.json'))?.context, 'fileName'))
    .findLast((value) => value !== undefined);
  const names = unique([...[named].flat().filter((name) => typeof name === 'string'), OWN_FILE]);
  return { filesIn: () => names };
}

export const rules: RuleLoading = {
  filesIn: () => [OWN_FILE],
  loadsOnTouch: true,
  loadsOnce: true,
  importDepth: 5,
  mostBytes: Infinity,
  configured,
  reported,
};
