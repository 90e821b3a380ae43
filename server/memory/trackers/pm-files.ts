import { join } from 'node:path';
import { decode } from '@toon-format/toon';
import { isRecord, unique } from '#platform/collections';
import { messageOf } from '#platform/errors';
import { listOrEmpty, readInside, resolveInside } from '#platform/files';
import { parseObject } from '#platform/json-text';
import { childOf, joinInside } from '#platform/repo-path';
import { decodeText, type Refusal } from '#platform/text';
import type { Diagnostic } from '#shared/diagnostics';
import { WORK_LIMITS } from '#shared/limits/work';
import type { Fields, Records, TrackerLocation, Vocabulary } from './format';
import { problemIn } from './json-lines';
import { lineOf, recordsOf } from './values';
import { vocabularyOf } from './vocabulary';

const NOT_ITEMS = /^(\..*|schema|history|search|extensions|runtime|locks|index|checkpoints|transactions)$/;
/** In TOON a top-level list is its header and the indented lines below. These hold most of an item's bytes. */
const LONG_LISTS = /(?<=\n)(?:comments|notes|learnings|dependencies|files|docs|tests)\[[^\n]*(?:\n [^\n]*)*\n?/g;

function readText(base: string, path: string): { text: string } | Refusal {
  return decodeText(readInside(base, path, WORK_LIMITS.workItemBytes));
}

export function pmVocabulary(base: string, { root }: TrackerLocation): Vocabulary {
  const problems: Diagnostic[] = [];
  // The parser's own message is left out: it quotes the file, and the settings can hold keys.
  const read = (name: string): Fields => {
    const path = childOf(root, name);
    const file = readText(base, path);
    if ('code' in file && file.code === 'NOT_FOUND') return {};
    const fields = 'code' in file ? null : parseObject(file.text);
    const invalid = {
      code: 'INVALID_SCHEMA',
      line: 1,
      message: 'is not a JSON object, so its definitions were skipped',
    };
    if (!fields) problems.push(problemIn(path, 'code' in file ? file : invalid));
    return fields ?? {};
  };
  const settings = read('settings.json');
  const inSettings = (group: string, key: string): Fields[] => recordsOf(recordsOf(settings[group])[0]?.[key]);
  const statuses = [...inSettings('schema', 'statuses'), ...recordsOf(read('schema/statuses.json').statuses)];
  const types = [...inSettings('item_types', 'definitions'), ...recordsOf(read('schema/types.json').definitions)];
  return { ...vocabularyOf(statuses, types), problems };
}

export function pmFolders(base: string, { root }: TrackerLocation, vocabulary: Vocabulary): string[] {
  const names = [...listOrEmpty(join(base, root)), ...vocabulary.folders].filter((name) => !NOT_ITEMS.test(name));
  const folders = unique(names.flatMap((name) => joinInside(root, name) ?? []));
  return folders.filter((folder) => resolveInside(base, folder) !== null);
}

export function pmItemFiles(base: string, location: TrackerLocation, vocabulary: Vocabulary): string[] {
  return pmFolders(base, location, vocabulary).flatMap((folder) =>
    listOrEmpty(join(base, folder))
      .filter((name) => /^[^.].*\.(toon|md)$/.test(name) && name !== 'README.md')
      .map((name) => `${folder}/${name}`),
  );
}

/** A JSON object, then the body. The object ends at the first line that ends it validly. */
function decodeLegacy(text: string): Fields {
  const firstLineEnd = `${text}\n`.indexOf('\n');
  for (const end of [text.search(/^\}/m) + 1, firstLineEnd]) {
    const fields = parseObject(text.slice(0, end));
    if (fields) return { ...fields, body: text.slice(end).trim() };
  }
  throw new Error('it does not start with a JSON object');
}

export function readPmItem(base: string, path: string, isBrief = false): Records {
  const refuse = (refusal: Refusal): Records => ({ records: [], problems: [problemIn(path, refusal)] });
  const file = readText(base, path);
  if ('code' in file) return refuse(file);
  try {
    const fields = path.endsWith('.md')
      ? decodeLegacy(file.text)
      : decode(isBrief ? file.text.replaceAll(LONG_LISTS, '') : file.text);
    if (!isRecord(fields)) throw new Error('it holds no fields');
    return { records: [{ fields, line: 1 }], problems: [] };
  } catch (error) {
    const line = isRecord(error) && typeof error.line === 'number' ? error.line : 1;
    return refuse({
      code: 'INVALID_ITEM',
      line,
      message: `is not a pm item (${lineOf(messageOf(error))}), so it was skipped`,
    });
  }
}
