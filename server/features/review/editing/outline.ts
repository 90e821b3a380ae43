import { factsWith, fieldsOf, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { CTX_FORMAT, PLANNING_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { resolveInside } from '#platform/files';
import { redact } from '#platform/secrets';
import { unifiedDiff } from '#platform/text-diff';
import { parseYamlTree } from '#platform/yaml/tree';
import type { FileSection, RuleFileOutline } from '#shared/rule-file';
import { CTX_SECTIONS } from '#shared/vocabulary';
import { differingLines } from '../suggestions/rules/catch-up';
import { copyPairs } from '../suggestions/rules/copies';
import { readRuleText, sectionsOf } from '../suggestions/rules/sections';

/** The sections of a `.ctx` are its keys. */
function ctxSections(text: string): FileSection[] {
  const { root } = parseYamlTree(text);
  const keys = root.kind === 'map' ? root.fields : [];
  return keys.map(({ key, line }, index) => {
    const end_line = (keys[index + 1]?.line ?? text.split('\n').length + 1) - 1;
    return { title: key, heading: key, depth: 1, line, end_line };
  });
}

function entriesOf({ catalog }: Memory, source: string): RuleFileOutline['entries'] {
  return factsWith(catalog, 'source', [source]).flatMap(({ id, key, entryId, section: name }) => {
    const [section, fields] = [CTX_SECTIONS.find((each) => each === name), fieldsOf(catalog, id)];
    return section && fields ? { id, key, entry_id: entryId, section, fields } : [];
  });
}

/** What the Rules page shows of a file besides its rules. */
export async function outlineRuleFile(workspace: Workspace, written: string): Promise<RuleFileOutline> {
  const memory = await workspace.memory();
  const { root } = memory.repository;
  const asked = requirePathInRepository(memory.repository, written);
  const [found] = sourcesWith(memory.catalog, 'path', [resolveInside(root, asked) ?? asked]);
  if (!found) throw new CtxkitError('not_found', `${asked} is not a source that ctxkit reads.`);
  const { path: source, format, folder } = found;
  const text = readRuleText(root, source);
  if (format === CTX_FORMAT)
    return { source, kind: 'ctx', sections: ctxSections(text), entries: entriesOf(memory, source), copies: [] };
  if (format === PLANNING_FORMAT) return { source, kind: 'other', sections: [], entries: [], copies: [] };

  const others = copyPairs(memory, folder).flatMap((pair) =>
    pair.includes(source) ? pair.filter((path) => path !== source) : [],
  );
  const copies = others.map((path) => {
    const theirs = readRuleText(root, path);
    return { path, differing_lines: differingLines(text, theirs), diff: redact(unifiedDiff(path, text, theirs)) };
  });
  const sections = sectionsOf(text).map((each) => ({
    ...each,
    title: redact(each.title),
    heading: redact(each.heading),
  }));
  return { source, kind: 'markdown', sections, entries: [], copies };
}
