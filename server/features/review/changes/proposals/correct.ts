import { allWordings, factsWith, factsWithIdStart } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { revisionsWithIdStart } from '#memory/ledger/revisions';
import type { Workspace } from '#memory/workspace';
import { findEntry } from '#memory/writer/ctx-text';
import { SECTION_SHAPES } from '#memory/writer/fields';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { clip } from '#platform/text';
import { entrySection, type EntrySection } from '#shared/ctx';
import type { Proposed } from '#shared/proposals';
import { withSentenceReplaced } from '../neighbours/sentences';
import { FACT_ID, type Viewpoint } from './bases';
import { nearestSource } from './nearest';
import { isEditable, resolveSource } from './open';
import { propose } from './propose';
import { gistOf, matchWords } from './rules/words';
import { viewOf, type Authorship } from './submit';

/** The keys of the facts with these words. Of a line that several hosts' files have, the one in the team's main file. */
function keysSaying(memory: Memory, words: string, source: string | undefined): string[] {
  const wordings = allWordings(memory.catalog).filter((each) => each.source === (source ?? each.source));
  const matches = matchWords(wordings, words, ({ content }) => content);
  const own = matches.filter((each) => matches.length === 1 || isEditable(memory, each.source));
  const [first] = own;
  const areCopies =
    unique(own.map(({ content, folder }) => `${folder}\0${gistOf(content)}`)).length === 1 &&
    unique(own.map((each) => each.source)).length === own.length;
  const main = areCopies
    ? (own.find((each) => each.source === nearestSource(memory, [each.folder])) ?? first)
    : undefined;
  return (main ? [main] : own.length > 0 ? own : matches).flatMap((match) =>
    factsWith(memory.catalog, 'source', [match.source])
      .filter(({ line, content }) => line === match.line && content === match.content)
      .map(({ key }) => key),
  );
}

/** The text of the `.ctx` entry that is corrected. An operation on a rule file finds its own sentence. */
function textOf({ file }: Viewpoint, section: EntrySection, name: string): string {
  const text = findEntry(file, section, name)?.fields[SECTION_SHAPES[section].main];
  return typeof text === 'string' ? text : '';
}

/** Proposes new words for the fact with this id, key or wording, wherever it is. Words correct only their own sentence. */
export async function proposeCorrection(
  workspace: Workspace,
  written: string,
  text: string,
  path: string | undefined,
  by: Authorship,
): Promise<Proposed> {
  const memory = await workspace.memory();
  const name = written.trim().replace(/^\[(f-\w+)\]$/, '$1');
  const isKey = /^\S+#\w+\/\S/.test(name);
  const found = FACT_ID.test(name)
    ? [...factsWithIdStart(memory.catalog, name), ...revisionsWithIdStart(workspace.ledger, name)].map(({ key }) => key)
    : isKey
      ? [name]
      : keysSaying(memory, name, path && resolveSource(memory, path));
  const [key, ...others] = unique(found);
  const quoted = `"${clip(redact(name), 80)}"`;
  if (key === undefined)
    throw new CtxkitError('not_found', `No fact has the id or the words ${quoted}.`, { code: 'UNKNOWN_KEY' });
  if (others.length > 0) {
    throw new CtxkitError('invalid', `${quoted} matches several facts.`, {
      code: 'AMBIGUOUS_KEY',
      hint: `Name one: ${[key, ...others].slice(0, 5).join(', ')}.`,
    });
  }
  const [, source = '', sectionName, entry = ''] = /^(.*?)#(\w+)\/(.*)$/s.exec(key) ?? [];
  const section = entrySection.safeParse(sectionName).data;
  const subject = FACT_ID.test(name) || !section ? name : entry;
  const old =
    isKey || FACT_ID.test(name) || !section
      ? ''
      : textOf(await viewOf(workspace, source, by.session), section, subject);
  return propose(workspace, {
    ...by,
    ctx_path: source,
    operations: [{ op: 'update', section, key: subject, value: withSentenceReplaced(old, name, text) }],
  });
}
