import { join } from 'node:path';
import { isLeftOut } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { isNeverRead } from '#memory/private-files';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { requirePathInRepository } from '#memory/workspace/repository';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { listOrEmpty, readInside, statOrNull } from '#platform/files';
import { isWithin, joinInside, nameOf } from '#platform/repo-path';
import { decodeText } from '#platform/text';
import type { Diagnostic } from '#shared/diagnostics';
import { LIMITS } from '#shared/limits';
import type { DocumentKind } from '#shared/speckit';
import { syncedPaths } from './baseline';
import { isYaml } from './read/document';

const USUAL_CONSTITUTION = '.specify/memory/constitution.md';
const CONSTITUTIONS = [USUAL_CONSTITUTION, 'memory/constitution.md', 'constitution.yaml', 'constitution.yml'];
const SPEC_FOLDERS = ['specs', '.specify/specs'];
const SPEC_NAMES = ['spec.md', 'spec.yaml', 'spec.yml'];

export interface Project {
  /** The constitution first, and documents that are gone last. */
  paths: string[];
  problems: Diagnostic[];
}

export function exists({ repository }: Memory, path: string): boolean {
  return statOrNull(join(repository.root, path)) !== null;
}

export function isBarred({ repository, survey }: Memory, path: string): boolean {
  return isNeverRead(repository.root, survey.neverRead, path);
}

/** For a file that only helps. It is empty if it cannot or may not be read. */
export function textOrEmpty(memory: Memory, path: string): string {
  if (isBarred(memory, path)) return '';
  const decoded = decodeText(readInside(memory.repository.root, path, LIMITS.sourceBytes));
  return 'code' in decoded ? '' : decoded.text;
}

function configuredConstitution({ config }: Memory): string | null {
  const written = config.get('speckit.constitution_path');
  return written ? (joinInside('', written) ?? written) : null;
}

export function kindOf(memory: Memory, path: string, text: string): DocumentKind {
  if (path === configuredConstitution(memory) || /constitution/i.test(nameOf(path))) return 'constitution';
  const hasPrinciples = /^(## Core Principles|(core_)?principles:)/im.test(text);
  return hasPrinciples && !/^(## |\w*)requirements/im.test(text) ? 'constitution' : 'spec';
}

function specsIn(memory: Memory, folder: string): string[] {
  return listOrEmpty(join(memory.repository.root, folder)).flatMap((name) => {
    const path = `${folder}/${name}`;
    // The folder often holds OpenAPI documents too.
    if (isYaml(name)) return /^(functional_)?requirements:/m.test(textOrEmpty(memory, path)) ? [path] : [];
    return SPEC_NAMES.map((spec) => `${path}/${spec}`).filter((spec) => exists(memory, spec));
  });
}

/** Every document in the usual places, and those that were imported from elsewhere. */
export function findProject(memory: Memory): Project {
  const configured = configuredConstitution(memory);
  const constitution = (configured ? [configured] : CONSTITUTIONS).find(
    (path) => joinInside('', path) !== null && exists(memory, path),
  );
  const all = unique([
    ...(constitution ? [constitution] : []),
    ...SPEC_FOLDERS.flatMap((folder) => specsIn(memory, folder)),
    ...syncedPaths(memory.repository),
  ]).filter((path) => !isBarred(memory, path) && !isLeftOut(memory.catalog, path));
  const paths = [...all.filter((path) => exists(memory, path)), ...all.filter((path) => !exists(memory, path))];
  if (isLeftOut(memory.catalog, configured ?? USUAL_CONSTITUTION)) return { paths, problems: [] };
  if (constitution || (!configured && paths.some((path) => /constitution/i.test(nameOf(path)))))
    return { paths, problems: [] };
  const problem = configured
    ? {
        severity: 'error' as const,
        path: WORKSPACE_CONFIG,
        message: `speckit.constitution_path names ${configured}, which does not exist in this repository`,
      }
    : {
        severity: 'warning' as const,
        path: USUAL_CONSTITUTION,
        message:
          'does not exist, so there are no principles; set speckit.constitution_path if the constitution is elsewhere',
      };
  return { paths, problems: [{ ...problem, code: 'NO_CONSTITUTION', line: 1 }] };
}

/** The documents that a command is asked about: one file, those in a folder, or all. */
export function selectDocuments(memory: Memory, written: string | undefined): Project {
  const asked = requirePathInRepository(memory.repository, written ?? '');
  const project = findProject(memory);
  const stats = statOrNull(join(memory.repository.root, asked));
  if (isBarred(memory, asked))
    throw new CtxkitError('forbidden', `${asked} is under ignore.never_read, so it is not read.`);
  if (stats && !stats.isDirectory()) return { paths: [asked], problems: [] };
  const named = asked === '' ? [] : [...SPEC_NAMES, 'constitution.md'].map((name) => `${asked}/${name}`);
  const paths = unique([
    ...project.paths.filter((path) => isWithin(path, asked)),
    ...named.filter((path) => exists(memory, path) && !isBarred(memory, path)),
  ]);
  if (paths.length > 0) return { paths, problems: asked === '' ? project.problems : [] };
  if (asked !== '')
    throw new CtxkitError('not_found', `${asked} ${stats ? 'holds no constitution and no spec' : 'does not exist'}.`);
  const constitution = configuredConstitution(memory) ?? USUAL_CONSTITUTION;
  throw new CtxkitError('not_found', `There is no constitution at ${constitution}, and no specs/*/spec.md.`, {
    code: 'NO_SPECKIT',
    hint: 'Name a document with `ctxkit speckit import PATH`, or set speckit.constitution_path.',
  });
}
