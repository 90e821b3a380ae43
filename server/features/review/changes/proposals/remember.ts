import { join } from 'node:path';
import { allWordings, factsWith, factsWithIdStart } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { revisionsWithIdStart } from '#memory/ledger/revisions';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { isCtxPath } from '#memory/writer/ctx-text';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { nameOf } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import { clip } from '#platform/text';
import { entrySection } from '#shared/ctx';
import type { RememberInput } from '#shared/learned';
import type { Operation, Proposed } from '#shared/proposals';
import { FACT_ID } from './bases';
import { nearestSource, sourceForWork, sourceIn } from './nearest';
import { isEditable, resolveSource } from './open';
import { changesFromOperations } from './operations';
import { propose } from './propose';
import { gistOf, matchWords } from './rules/words';
import { submit, viewOf, type Authorship } from './submit';

/** Proposes sentences as gotchas of a `.ctx`, or as rules. */
export async function proposeFacts(
  workspace: Workspace,
  path: string,
  texts: string[],
  heading: string | undefined,
  by: Authorship,
): Promise<Proposed> {
  const view = await viewOf(workspace, path, by.session);
  const place: Partial<Operation> = isCtxPath(view.file.path) ? { section: 'gotchas' } : { heading };
  const operations = texts.map((value): Operation => ({ op: 'add', ...place, value }));
  return submit(workspace, view, { changes: changesFromOperations(view, operations), notes: [] }, by);
}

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

/** Proposes new words for the fact with this id, key or wording, wherever it is. */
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
  const [, source = '', sectionName, entry] = /^(.*?)#(\w+)\/(.*)$/s.exec(key) ?? [];
  const section = entrySection.safeParse(sectionName).data;
  const subject = FACT_ID.test(name) || !section ? name : entry;
  return propose(workspace, {
    ...by,
    ctx_path: source,
    operations: [{ op: 'update', section, key: subject, value: text }],
  });
}

/** Proposes one fact. Its text comes to name each of `files`, which is what links a fact to a file. */
export async function remember(
  workspace: Workspace,
  { text, path, files: written, heading, replaces, ...by }: RememberInput,
  cwd = '',
): Promise<Proposed> {
  if (text.trim() === '') throw new CtxkitError('invalid', 'There is no text to remember.');
  const { repository } = workspace;
  const files = written.map((file) => requirePathInRepository(repository, file));
  const unnamed = files.filter((file) => !text.includes(nameOf(file)));
  const value = unnamed.length > 0 ? `${text.trim()} (${unnamed.map((file) => `\`${file}\``).join(', ')})` : text;
  const named = path === undefined ? undefined : requirePathInRepository(repository, path);
  const isFolder = named !== undefined && !isCtxPath(named) && statOrNull(join(repository.root, named))?.isDirectory();
  const given = isFolder ? sourceIn(await workspace.memory(), named) : named;
  if (replaces !== undefined) return proposeCorrection(workspace, replaces, value, given, by);
  return proposeFacts(
    workspace,
    given ?? (await sourceForWork(workspace, files, by.session, cwd)),
    [value],
    heading,
    by,
  );
}
