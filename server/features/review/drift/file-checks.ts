import { posix } from 'node:path';
import type { Baseline } from '#memory/catalog/drift/baselines';
import type { Inspector, Standing } from '#memory/catalog/drift/inspector';
import { fateOf } from '#memory/catalog/drift/moves';
import { newWording } from '#memory/catalog/drift/rewrite';
import { sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { unique } from '#platform/collections';
import { folderOf, joinInside } from '#platform/repo-path';
import { clip, oneLine, plural } from '#platform/text';
import { findingAt, type Finding, type Observation } from './finding';

const DAY_SECONDS = 86_400;

/** What is said of a path that git once had. */
export function departureOf(path: string, newPath: string | null): Observation {
  if (newPath === null) return { reason: 'file_deleted', path, details: `${path} was deleted.` };
  return { reason: 'file_renamed', path, newPath, details: `${path} was renamed to ${newPath}.` };
}

/** Named paths that are deleted, renamed or were never there, and an anchor whose text has gone. */
export function checkPaths(fact: Fact, { gone, anchor, isStale }: Standing, inspector: Inspector): Observation[] {
  const distinct = new Map(gone.map((each) => [each.path, each]));
  const seen = [...distinct.values()].map(({ path, newPath, written }): Observation => {
    const rewritten = newPath === null ? undefined : newWording(fact.folder, { written, path }, newPath);
    return { ...departureOf(path, newPath), written, rewritten, withheld: isStale && newPath === null };
  });
  const [subject] = fact.section === 'key_files' && !/[*?{]/.test(fact.entryId) ? fact.files : [];
  const required = [subject, anchor?.state === 'no_file' ? anchor.path : undefined].filter(
    (path) => path !== undefined,
  );
  for (const path of unique(required)) {
    if (distinct.has(path) || inspector.exists(path)) continue;
    seen.push({
      reason: 'file_deleted',
      path,
      details: `${path} does not exist.`,
      withheld: isStale,
      hasNoHistory: true,
    });
  }
  if (anchor?.state === 'lost') {
    const details = `${anchor.path} no longer holds "${clip(oneLine(fact.anchor?.text ?? ''), 80)}".`;
    seen.push({ reason: 'anchor_changed', path: anchor.path, details, withheld: true });
  }
  return seen;
}

export interface Ageing {
  baselines: Map<string, Baseline>;
  headTime: number | null;
  thresholdDays: number;
}

/** Whether the fact is due for another look. One whose anchor holds never is. */
export function checkAge({ verifiedAt }: Fact, { changed, anchor }: Standing, ageing: Ageing): Observation | null {
  const baseline = ageing.baselines.get(verifiedAt ?? '');
  if (!baseline || ageing.headTime === null || anchor?.state === 'holds') return null;
  const [path, ...others] = changed;
  if (path !== undefined) {
    const files = others.length > 0 ? `${path} and ${plural(others.length, 'other file')} have` : `${path} has`;
    return { reason: 'file_modified', path, details: `${files} changed since this was verified (${verifiedAt}).` };
  }
  const days = (ageing.headTime - baseline.time) / DAY_SECONDS;
  if (days <= ageing.thresholdDays) return null;
  const details = `It was last verified ${plural(Math.round(days), 'day')} before the latest commit (${verifiedAt}).`;
  return { reason: 'expired', path: null, details };
}

/** Refs and imports that lead nowhere. */
export function checkLinks({ catalog, survey, repository }: Memory, sources: Set<string>): Finding[] {
  const dead = survey.diagnostics.filter(({ code, path }) => code === 'DEAD_LINK' && sources.has(path));
  return sourcesWith(catalog, 'path', unique(dead.map(({ path }) => path))).flatMap(({ path: source, traits }) =>
    [...traits.refs, ...traits.imports]
      .filter(({ target }) => dead.some(({ path, message }) => path === source && message.includes(`"${target}"`)))
      .map(({ target, line }) => {
        const readings = [folderOf(source), ''].flatMap((from) => joinInside(from, target.replace(/#.*$/, '')) ?? []);
        const fate = readings.map((path) => fateOf(catalog, repository.root, path)).find((each) => each !== null);
        const newPath = fate?.newPath ?? undefined;
        const outcome = newPath ? `was renamed to ${newPath}` : fate ? 'was deleted' : 'does not exist';
        const [path, details] = [fate?.path ?? readings[0] ?? null, `It refers to ${target}, which ${outcome}.`];
        const rewritten = newPath && posix.relative(`/${folderOf(source)}`, `/${newPath}`);
        return findingAt(
          { source, line, entryId: target, fact: null },
          { reason: 'dead_ref', path, newPath, details, written: target, rewritten, hasNoHistory: !fate },
        );
      }),
  );
}
