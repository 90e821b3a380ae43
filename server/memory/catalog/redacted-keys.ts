import { groupBy, unique } from '#platform/collections';
import { readInside } from '#platform/files';
import { redact, REDACTED } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { decodeText, stripControls } from '#platform/text';
import { LIMITS } from '#shared/limits';
import { sourceOfKey } from '../fact-keys';
import { textId } from '../sources/ctx/reader';
import { readText } from '../sources/read-source';
import { factWithKey, sourcesWith } from './queries';

// A key is a hash of redacted text, so it changes when a release judges a secret differently. A saved key is found again
// by trying the other ways in which the text may have been redacted.

/** The password of an address, or the value of a name such as `API_KEY`. */
const VALUES = [
  /(?<=:\/\/[^\s:/@]{0,128}:)\S{1,256}(?=@)/g,
  /(?<=(?:key|secret|token|pass|pwd|credential)[\w-]{0,40}["'*`]{0,2}(?: {0,8}[:=]>? {0,8}| ))(?:"[^"]*"|'[^']*'|[^\s"'`,;&)}=:]+)/gi,
];
const MOST_TRIED = 2000;

/** Today's comes first. */
function formsOfLine(line: string): string[] {
  const forms = [redact(line), line].flatMap((base) => [
    base,
    ...VALUES.flatMap((pattern) => [
      base.replaceAll(pattern, REDACTED),
      ...[...base.matchAll(pattern)].map(
        ({ 0: value, index }) => `${base.slice(0, index)}${REDACTED}${base.slice(index + value.length)}`,
      ),
    ]),
  ]);
  // The quotes around a value may have gone with it.
  return unique(forms.flatMap((form) => [form, form.replaceAll(/(["'])\[REDACTED\]\1/g, REDACTED)]));
}

/** Those that differ from today's in the fewest lines come first. */
function formsOf(text: string): string[] {
  const choices = stripControls(text).split('\n').map(formsOfLine);
  const tried = [{ lines: choices.map(([today = '']) => today), from: 0 }];
  for (const { lines, from } of tried) {
    if (tried.length > MOST_TRIED) break;
    for (const [at, [, ...others]] of choices.entries())
      if (at >= from) tried.push(...others.map((form) => ({ lines: lines.with(at, form), from: at + 1 })));
  }
  return [text, ...tried.map(({ lines }) => lines.join('\n'))];
}

/** For keys that no fact has, the key of the same text as it is redacted now. */
export function keysRedactedAnew(catalog: Database, root: string, keys: string[]): [former: string, current: string][] {
  const bySource = groupBy(keys, sourceOfKey);
  return sourcesWith(catalog, 'path', [...bySource.keys()]).flatMap((source) => {
    const decoded = decodeText(readInside(root, source.path, LIMITS.sourceBytes));
    const drafts = 'code' in decoded ? [] : readText(source, decoded.text).facts;
    const texts = unique(drafts.flatMap(({ content, pieces = [] }) => [content, ...pieces.map(({ text }) => text)]));
    const ids = new Map<string, string>();
    for (const text of texts) {
      const today = textId(redact(stripControls(text)));
      for (const form of formsOf(text)) ids.set(textId(form), today);
    }
    return (bySource.get(source.path) ?? []).flatMap((key): [string, string][] => {
      const current = key.replace(/(?<=\/)[\da-f]{8}(?=(~\d+)?$)/, (id) => ids.get(id) ?? id);
      return factWithKey(catalog, current) ? [[key, current]] : [];
    });
  });
}
