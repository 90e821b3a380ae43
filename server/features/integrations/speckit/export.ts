import { viewOf } from '#features/review/changes/proposals/submit';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import type { CtxText } from '#memory/writer/ctx-text';
import { resolveCtxPath } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { applyEdit, openFileInside, untouched } from '#platform/file-edits';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import { renderDocument } from '#platform/yaml/render';
import type { EntryFields } from '#shared/ctx';
import { parseOrigin, type SpecData, type SpeckitExport, type SpeckitExportInput } from '#shared/speckit';
import { wordingIn } from './entries';
import { exists } from './project';
import { clarificationText, principleText, requirementText } from './read/templates';

/** A contract keeps the id that it was imported with. The others are numbered, and keep their name as a title. */
function requirementsOf(contracts: EntryFields[]): SpecData['requirements'] {
  const ids = contracts.map(({ origin }) => parseOrigin(origin)?.id.match(/^N?FR-[\w.]+$/)?.[0]);
  let last = Math.max(0, ...ids.map((id) => Number(id?.match(/\d+/)?.[0] ?? 0)));
  return contracts.map(({ name = '', content = '', scope }, index) => {
    const own = ids.indexOf(ids[index]) === index ? ids[index] : undefined;
    const title =
      own && name.includes(own)
        ? name
            .slice(name.indexOf(own) + own.length)
            .trim()
            .replace(/^\((.*)\)$/, '$1')
        : name;
    const id = own ?? `FR-${String(++last).padStart(3, '0')}`;
    return { id, ...(title && { title }), text: content, ...(scope?.paths.length ? { paths: scope.paths } : {}) };
  });
}

function dataOf({ entries }: CtxText): SpecData {
  const inSection = (wanted: string): EntryFields[] =>
    entries.filter(({ section }) => section === wanted).map(({ fields }) => fields);
  const decisions = inSection('decisions').filter(({ status = 'accepted' }) => status === 'accepted');
  return {
    principles: decisions.filter(({ locked }) => locked).map(wordingIn),
    requirements: requirementsOf(inSection('contracts')),
    clarifications: decisions
      .filter(({ locked }) => !locked)
      .map(wordingIn)
      .map(({ title, text }) => ({ question: title, answer: text || 'Yes.' })),
  };
}

function markdownFiles(name: string, { principles, requirements, clarifications }: SpecData): [string, string][] {
  const part = (heading: string, items: string[], separator: string): string =>
    items.length > 0 ? `\n${heading}\n\n${items.join(separator)}\n` : '';
  const answers = clarifications.map(({ question, answer }) => clarificationText({ title: question, text: answer }));
  const rules = requirements.map(({ id, title, text }) => requirementText(title ? `${id} (${title})` : id, text));
  const constitution = part('## Core Principles', principles.map(principleText), '\n\n');
  const spec =
    part('## Clarifications', answers, '\n') + part('## Requirements\n\n### Functional Requirements', rules, '\n');
  const files: [string, string][] = [];
  if (constitution) files.push(['constitution.md', `# ${name} Constitution\n${constitution}`]);
  if (spec) files.push(['spec.md', `# Feature Specification: ${name}\n${spec}`]);
  return files;
}

function filesFor(format: SpeckitExportInput['format'], name: string, data: SpecData): [string, string][] {
  if (format === 'speckit') return markdownFiles(name, data);
  const filled = Object.fromEntries(Object.entries(data).filter(([, items]) => items.length > 0));
  return [[`spec.${format}`, format === 'yaml' ? renderDocument(filled) : `${JSON.stringify(filled, null, 2)}\n`]];
}

/** A `.ctx` as spec-kit documents: locked decisions as principles, contracts as requirements, the rest as answers. */
export async function exportSpecs(workspace: Workspace, input: SpeckitExportInput): Promise<SpeckitExport> {
  const { repository } = workspace;
  const { memory, file } = await viewOf(workspace, resolveCtxPath(workspace.repository, input.ctx_path), undefined);
  if (!exists(memory, file.path)) throw new CtxkitError('not_found', `${file.path} does not exist.`);
  const data = dataOf(file);
  if (Object.values(data).every((items) => items.length === 0))
    throw new CtxkitError('invalid', `${file.path} has no contract and no accepted decision to export.`);
  const name = nameOf(folderOf(file.path) || repository.root.replaceAll('\\', '/'));
  const folder = input.output === undefined ? null : requirePathInRepository(repository, input.output);
  const files = filesFor(input.format, name, data).map(([path, content]) => ({
    path: childOf(folder ?? '', path),
    content,
  }));
  const edits =
    folder === null
      ? []
      : files.map(({ path, content }) => ({ file: openFileInside(repository.root, path), text: content }));
  const taken = edits.find((edit) => edit.file.text !== null && edit.file.text !== edit.text);
  if (taken && !input.force) {
    throw untouched(
      taken.file.name,
      'already exists',
      'FILE_EXISTS',
      'Replace it with --force. To update a spec, use `ctxkit speckit sync`.',
    );
  }
  if (!input.dry_run) edits.forEach(applyEdit);
  const written = folder !== null && !input.dry_run;
  return { ctx_path: file.path, ...data, files: files.map((each) => ({ ...each, written })) };
}
