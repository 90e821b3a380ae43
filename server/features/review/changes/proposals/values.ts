import { SECTION_SHAPES } from '#memory/writer/fields';
import { refuseSecrets } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { didYouMean } from '#platform/spelling';
import { fromStored } from '#platform/sqlite';
import { clip, stripControls, withNewlines } from '#platform/text';
import { textsIn, type DataMap } from '#platform/yaml/data';
import type { ChangeSection } from '#shared/ctx';
import { fieldEdits } from '#shared/field-edits';
import type { EntryValue } from '#shared/proposals';

/** The fields that a caller wants to set, checked against what the section has. */
export function readValue(section: ChangeSection, value: EntryValue | undefined): DataMap {
  const { noun, main, fields } = SECTION_SHAPES[section];
  const aliases = new Map<string, string>([
    ['purpose', 'why'],
    ['target', 'path'],
    [section, main],
  ]);
  if (section === 'rules') aliases.set('text', main);
  const given = Object.entries(typeof value === 'string' ? { [main]: value } : (value ?? {})).map(
    ([name, part]): [string, unknown] => [aliases.get(name) ?? name, part],
  );
  const [unknown] = given.find(([name]) => !fields.some((field) => field === name)) ?? [];
  if (unknown !== undefined) {
    throw new CtxkitError('invalid', `A ${noun} has no field "${clip(unknown, 60)}".`, {
      code: 'UNKNOWN_FIELD',
      hint: didYouMean(unknown, fields) ?? `Its fields are ${fields.join(', ')}.`,
    });
  }
  const plain = (_name: string, part: unknown): unknown =>
    typeof part === 'string' ? stripControls(withNewlines(part)) : part;
  const edits = fromStored<DataMap>(JSON.stringify(parseInput(fieldEdits, Object.fromEntries(given)), plain));
  refuseSecrets(textsIn(edits));
  return edits;
}
