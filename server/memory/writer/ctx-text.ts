import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { withNewlines } from '#platform/text';
import { linesOf, unifiedDiff } from '#platform/text-diff';
import { dataOf, isMap, itemsOf, memberOf, textOf, type Data, type DataMap } from '#platform/yaml/data';
import type { ChangeSection, EntryFields } from '#shared/ctx';
import { parseCtx } from '../sources/ctx/document';
import { isCtxPath } from '../sources/formats';
import { keyOf, withoutSecrets } from './fields';

export interface Entry {
  section: ChangeSection;
  /** The same as its fact's `entry_id`. */
  key: string;
  index: number;
  /** With secrets redacted, as they are served. Only the fields that a change alters are written back. */
  fields: EntryFields;
}

/** A `.ctx` that is sound enough to edit. A rule file's `RuleText` can stand in for one. */
export interface CtxText {
  path: string;
  text: string;
  data: DataMap;
  entries: Entry[];
}

export const BOOKKEEPING = ['_history', '_conflicts'];

function listed(data: Data, section: 'tags' | 'refs'): Omit<Entry, 'key'>[] {
  return itemsOf(memberOf(data, section)).flatMap((item, index) => {
    const text = textOf(memberOf(item, 'target') ?? item)?.trim();
    return text ? [{ section, index, fields: section === 'tags' ? { text } : { path: text } }] : [];
  });
}

export function parseCtxText(path: string, text: string): CtxText {
  const { root, entries, problems } = parseCtx(withNewlines(text));
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) {
    throw new CtxkitError('conflict', `${path}:${error.line}: ${redact(error.message)}.`, {
      code: 'BROKEN_FILE',
      hint: 'Mend the file and try again. Nothing was changed.',
    });
  }
  const data = dataOf(root);
  const seen = new Map<string, number>();
  const keyed = [...entries, ...listed(data, 'tags'), ...listed(data, 'refs')].map(
    ({ section, index, fields: written }) => {
      const fields = withoutSecrets(written);
      const name = keyOf(section, fields);
      const count = (seen.get(`${section}/${name}`) ?? 0) + 1;
      seen.set(`${section}/${name}`, count);
      return { section, index, fields, key: count === 1 ? name : `${name}~${count}` };
    },
  );
  return { path, text, data: isMap(data) ? data : {}, entries: keyed };
}

/** A past text, from which secrets were redacted. A value that now opens with the mark would read as a list. */
export function parseRedacted(path: string, text: string): CtxText {
  const quoted = text.replaceAll(
    /^( *(?:- +|[\w-]+: +)+)(\[REDACTED\][^\r\n]*)/gm,
    (_, start: string, value: string) => `${start}${JSON.stringify(value)}`,
  );
  return parseCtxText(path, quoted);
}

export function findEntry({ entries }: CtxText, section: ChangeSection, key: string): Entry | undefined {
  return entries.find((entry) => entry.section === section && entry.key === key);
}

/** The lines of `_history` and `_conflicts`, and all the others. It works on a broken file too. */
export function splitBookkeeping(text: string): { body: string; bookkeeping: string } {
  const parts = { body: '', bookkeeping: '' };
  let part: keyof typeof parts = 'body';
  let blank = '';
  for (const line of linesOf(text)) {
    if (line.trim() === '') {
      blank += line;
      continue;
    }
    if (!/^[\s-]/.test(line)) part = BOOKKEEPING.some((key) => line.startsWith(`${key}:`)) ? 'bookkeeping' : 'body';
    parts[part] += blank + line;
    blank = '';
  }
  return { ...parts, [part]: parts[part] + blank };
}

/** A diff to show or store: no history entries, and no secrets. */
export function diffCtx(path: string, before: string, after: string): string {
  const shown = (text: string): string => redact(isCtxPath(path) ? splitBookkeeping(text).body : text);
  return unifiedDiff(path, shown(before), shown(after));
}
