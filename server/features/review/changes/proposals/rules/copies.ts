import { factsSaying, sourcesWith } from '#memory/catalog/queries';
import { hostOf } from '#memory/sources/formats';
import { differingFields } from '#memory/writer/fields';
import type { RuleEntry } from '#memory/writer/rules/entries';
import { isInside } from '#memory/writer/rules/layout';
import { readRuleFile } from '#memory/writer/target';
import { unique } from '#platform/collections';
import { isEditable } from '../open';
import type { RuleView } from './lookup';

/** The rule files of other hosts, for the same folder, that have this entry word for word. */
export function copiesOf({ memory, file }: RuleView, entry: RuleEntry): string[] {
  const { catalog, repository } = memory;
  const near = file.facts.filter((fact) => isInside(fact, entry) || isInside(entry, fact));
  // A copy may differ in another step of the same procedure, so any line that the two files share makes it a candidate.
  const shared = factsSaying(
    catalog,
    (entry.kind === 'part' ? file.facts : near).map(({ content }) => content),
  );
  const folder = sourcesWith(catalog, 'path', [file.path])[0]?.folder;
  const others = shared.filter(({ section, source }) => section === 'rules' && hostOf(source) !== hostOf(file.path));
  return sourcesWith(catalog, 'path', unique(others.map(({ source }) => source)))
    .filter((source) => source.folder === folder && isEditable(memory, source.path))
    .map(({ path }) => readRuleFile(repository, path).file)
    .filter(({ entries }) => entries.some(({ fields }) => differingFields('rules', fields, entry.fields).length === 0))
    .map(({ path }) => path);
}
