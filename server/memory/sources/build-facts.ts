import { memoized, unique } from '#platform/collections';
import { compileScope } from '#platform/globs';
import { printedHash } from '#platform/ids';
import { findSecrets, redact, REDACTED } from '#platform/secrets';
import { fromStored } from '#platform/sqlite';
import { stripControls } from '#platform/text';
import { countTokens } from '#platform/tokens';
import { indexedText, tagTerms } from '#platform/words';
import { textsIn } from '#platform/yaml/data';
import type { Check } from '#shared/checks';
import type { EntryFields } from '#shared/ctx';
import { parseOrigin } from '#shared/speckit';
import type { Fact } from '../fact';
import { bodyText, contextText, headingText, labelText, SHORTEST_LABEL, topOf } from '../fact-text';
import { conditionsOf } from './checks/compiled-check';
import { stepsStating } from './checks/numbered-items';
import { readCheck } from './checks/read-check';
import { compileEntry, factCheck } from './checks/written-check';
import { codeNamesIn } from './code-names';
import { commandsIn } from './command-mentions';
import { textId } from './ctx/reader';
import { opensWithPath, pathsIn, soundsLikeRule, statesRule, workItemsIn } from './mentions';
import { placePieces } from './place-pieces';
import { scopeOf } from './shared-scope';
import type { DraftFact, Problem, SourceEntry, SourceReading } from './source';

/** A fact with what the catalog needs to find it. Its `files` are resolved when it is stored. */
export interface IndexedFact {
  fact: Fact;
  fields: EntryFields | null;
  /** As written. `subjects` are linked even when they do not exist. */
  mentions: { subjects: string[]; others: string[] };
  /** Every folder that it speaks for. */
  folders: string[];
  words: string;
  contextWords: string;
}

/** An import reads dozens of versions of a file, and most facts are the same in all of them. */
const MOST_REMEMBERED = 2000;

const signsOf = memoized((text) => {
  const [context = '', content = ''] = text.split('\0');
  return {
    check: readCheck({ context, content }),
    names: codeNamesIn(content),
    commands: commandsIn(content, context),
  };
}, MOST_REMEMBERED);

/** In a folder's own rule file, "the root" may be that folder or the repository. */
function hasUnclearRoot(check: Check, { folder, content }: Fact): boolean {
  return folder !== '' && /\broot\b/i.test(content) && conditionsOf(check).some(({ never_create }) => never_create);
}

const clean = memoized((text) => redact(stripControls(text)), MOST_REMEMBERED);
const tokensOf = memoized((content) => countTokens(bodyText(content)), MOST_REMEMBERED);
const wordsOf = memoized(indexedText, MOST_REMEMBERED);
const pathsOf = memoized(pathsIn, MOST_REMEMBERED);

/** The draft with its secrets taken out. They are reported, since the file still holds them. */
function withoutSecrets(draft: DraftFact, problems: Problem[]): DraftFact {
  const written = stripControls(draft.content);
  const content = clean(written).trim();
  const unserved = textsIn(draft.fields).filter((text) => !written.includes(text) && redact(text) !== text);
  const kinds = unique([...(content === written.trim() ? [] : [written]), ...unserved].flatMap(findSecrets));
  if (kinds.length === 0) return { ...draft, content };

  const message = `holds what looks like a secret (${kinds.join(', ')}); it is served redacted`;
  problems.push({ severity: 'warning', code: 'SECRET', line: draft.line, message });
  const cleanStrings = (_key: string, value: unknown): unknown => (typeof value === 'string' ? clean(value) : value);
  const fields = draft.fields && fromStored<EntryFields>(JSON.stringify(draft.fields, cleanStrings));
  // A redacted anchor would match no code, and its fact would be withheld as stale.
  if (fields?.anchor?.text.includes(REDACTED)) delete fields.anchor;
  return { ...draft, content, fields, entryId: draft.entryId && clean(draft.entryId), paths: draft.paths?.map(clean) };
}

/** Whether it tells what particular files are, which bears on no other file. Words such as "never" only take from this. */
function describesFiles({ content, context, leadIn = '', isTreeRow }: DraftFact): boolean {
  const isFile = (label: string): boolean => /^\S+\.\w+\W*( \(.*\))?$/.test(label) && opensWithPath(label);
  const isUnderFile = context.split(' › ').slice(-2).some(isFile);
  const isDescription = isTreeRow === true || isUnderFile || opensWithPath(content) || /[├└]─/.test(content);
  return isDescription && !statesRule(content) && !statesRule(leadIn);
}

export function buildFacts(source: SourceEntry, reading: SourceReading, problems: Problem[]): IndexedFact[] {
  const { path } = source;
  const { folder, others, globs: sourceGlobs } = scopeOf(source, reading.globs);
  const heading = countTokens(headingText(path));
  const contextTokens = memoized((context) => countTokens(contextText(context)));
  const patternsOf = memoized((globs) => compileScope(folder, globs.split('\0')));
  const contextWordsOf = memoized((keywords) => indexedText(`${clean(keywords)} ${reading.tags.join(' ')} ${folder}`));
  const termsOfTag = memoized(tagTerms);
  const seen = new Map<string, number>();
  const numbered = (section: string, name: string): string => {
    const count = (seen.get(`${section}/${name}`) ?? 0) + 1;
    seen.set(`${section}/${name}`, count);
    return count === 1 ? name : `${name}~${count}`;
  };
  const listIds = new Map<number | undefined, string>();
  const appliesWhole = reading.globs.length > 0 || reading.isAlways === true;

  return reading.facts.map((written) => {
    const draft = withoutSecrets(written, problems);
    const { section, line, endLine, content, fields } = draft;
    const name = draft.entryId ?? textId(content);
    const pieces = (draft.pieces ?? []).map((piece) => {
      const text = clean(piece.text);
      const entryId = listIds.get(piece.list) ?? numbered(section, textId(text));
      if (piece.list !== undefined) listIds.set(piece.list, entryId);
      return { ...piece, text, name: textId(text), entryId };
    });
    const own = pieces.find((piece) => piece.name === name);
    const entryId = own?.entryId ?? numbered(section, name);
    if (entryId !== name && draft.entryId !== null) {
      problems.push({
        severity: 'warning',
        code: 'DUPLICATE_ENTRY',
        line,
        message: `"${name}" is in ${section} twice`,
      });
    }
    const context = clean(draft.context);
    // Verifying an entry again does not make it a new revision.
    const id = `f-${printedHash(12, path, section, entryId, context, content, JSON.stringify({ ...fields, verified_at: undefined }))}`;
    // A revision tells of the past, so nothing that it names is linked.
    const isHistory = section === 'history';
    const linked = isHistory ? '' : content;
    const leadIn = clean(draft.leadIn ?? '');
    const isOrder = section === 'rules' ? soundsLikeRule(context, content) || statesRule(leadIn) : undefined;
    const globs = fields?.scope?.paths ?? sourceGlobs;
    const tags = unique([...(fields?.tags ?? []), ...(fields?.scope?.tags ?? []), ...reading.tags]);
    const scope = { folder, patterns: globs.length > 0 ? patternsOf(globs.join('\0')) : [] };
    const superseded = /^(superseded|deprecated|rejected)/.test(fields?.status ?? '');
    const { check, names, commands } = signsOf(`${context}\0${linked}`);
    const fact: Fact = {
      id,
      key: `${path}#${section}/${entryId}`,
      source: path,
      line,
      endLine,
      section,
      entryId,
      context,
      content,
      ...scope,
      globs,
      scopeTags: fields?.scope?.tags ?? [],
      onRequest: reading.onRequest,
      isAlways: reading.isAlways,
      excludeAgent: reading.excludeAgent,
      isRule: section === 'rules' ? appliesWhole || !describesFiles(draft) : section !== 'key_files' && !isHistory,
      isOrder: isOrder || undefined,
      pieces: placePieces(
        draft,
        pieces.filter((piece) => piece !== own),
      ),
      tags,
      tagTerms: tags.length > 0 ? tags.map(termsOfTag) : undefined,
      files: [],
      items: workItemsIn(linked).filter((item) => item !== fields?.id),
      commands: fields?.command === undefined ? commands : [fields.command],
      names: names.length > 0 ? names : undefined,
      written: draft.check && compileEntry(draft.check, scope),
      pinned: fields?.pinned === true,
      locked: fields?.locked === true,
      superseded,
      isRequirement: (section === 'contracts' && parseOrigin(fields?.origin) !== null) || undefined,
      verifiedAt: fields?.verified_at ?? null,
      anchor: fields?.anchor,
      tokens: tokensOf(content),
      framing: {
        label: countTokens(labelText(id.slice(0, SHORTEST_LABEL))),
        context: contextTokens(context),
        top: contextTokens(topOf(context)),
        heading,
      },
    };
    if (check && !superseded && !hasUnclearRoot(check, fact))
      fact.check = {
        ...factCheck(check, scope),
        steps: fact.pieces && stepsStating(check, { ...fact, pieces: fact.pieces }),
      };
    const paths = unique([...(draft.paths ?? []), ...(fields?.anchor ? [fields.anchor.path] : [])]);
    const naming = draft.namesNothing ? '' : fields?.path === undefined ? linked : (fields.why ?? '');
    const prose = unique([...pathsOf(naming), ...pathsOf(leadIn)]);
    const mentions = fields ? { subjects: paths, others: prose } : { subjects: [], others: [...paths, ...prose] };
    return {
      fact,
      fields: fields ?? null,
      mentions,
      folders: [folder, ...others],
      words: wordsOf(leadIn === '' ? content : `${content} ${leadIn}`),
      contextWords: contextWordsOf(draft.keywords),
    };
  });
}
