import { allWordings } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { isPending, undecidedOrRefused, withExpiry, type Change } from '#memory/ledger/proposals';
import { hostOf, isCtxPath, sourceAt } from '#memory/sources/formats';
import type { Config } from '#memory/workspace/config';
import { changedFields, clashes, currentFields, overlay } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { describeEntry, differingFields, wordingOf } from '#memory/writer/fields';
import { folderOf, isWithin } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { fingerprint } from '#platform/yaml/data';
import { gistOf } from './rules/words';

export interface Duplicate {
  message: string;
  proposal: string | null;
}

export type DuplicateFinder = (change: Change) => Duplicate | null;

/** What an addition says, when that is worth no more for being said in a second file. */
function statementOf({ section, before, after }: Change): string | null {
  const standsAlone = section === 'gotchas' || section === 'decisions' || (section === 'rules' && !after?.title);
  if (before || !after || !standsAlone) return null;
  return gistOf(wordingOf(section, { ...after, id: undefined }));
}

/** Equal for two changes that do the same thing to one file. */
function effectOf(change: Change): string {
  const values = changedFields(change).map(
    (field) => `${field}=${gistOf(fingerprint(change.after?.[field]).replace(/^"|"$/g, ''))}`,
  );
  const places = change.rule?.to?.map(({ path, heading, after }) => [path, heading, after?.key].join()) ?? [];
  return [change.section, change.key, ...(change.after ? values : []), ...places].join('\0');
}

/** One folder is the other or lies inside it. Folders side by side may each need the same fact. */
function areRelated(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

/** A host reads only its own rule files, so each may need what another's says. */
function isReadWith(path: string, other: string): boolean {
  return hostOf(path) === undefined || isCtxPath(other) || hostOf(path) === hostOf(other);
}

function folderFor(path: string): string {
  return sourceAt(path)?.folder ?? folderOf(path);
}

/** Finds what the file, or a source above or below it, says already. */
export function inSources({ catalog }: Memory, file: CtxText): DuplicateFinder {
  let places: Map<string, string> | undefined;
  const readPlaces = (): Map<string, string> => {
    const related = allWordings(catalog).filter(
      ({ folder, source }) => areRelated(folder, folderFor(file.path)) && isReadWith(file.path, source),
    );
    return new Map(
      related.flatMap(({ source, line, content, id, section }) => {
        const unnamed =
          id !== null && section === 'decisions'
            ? content.slice(id.length + 2)
            : content.replace(/^[^\s:]+: /, section === 'contracts' ? '' : '$&');
        return [content, unnamed].map((text): [string, string] => [gistOf(text), `${source}:${line}`]);
      }),
    );
  };
  return (change) => {
    if (change.rule?.to) return null;
    const subject = describeEntry(change.section, change.after ?? change.before);
    const current = currentFields(file, change);
    const isSaid =
      current !== null && change.before === null && effectOf({ ...change, after: current }) === effectOf(change);
    const isSame =
      changedFields(change).length === 0 ||
      (!clashes(file, change) && differingFields(change.section, current, overlay(current, change)).length === 0);
    const statement = statementOf(change);
    const place = isSaid || isSame ? file.path : statement !== null && (places ??= readPlaces()).get(statement);
    return place ? { message: `Left out ${subject}: ${place} already says this.`, proposal: null } : null;
  };
}

/** Finds what another proposal is waiting with, or what a person has turned down. */
export function inProposals(ledger: Database, config: Config, path: string, except = ''): DuplicateFinder {
  const others = undecidedOrRefused(ledger).filter(({ id, resolves }) => id !== except && resolves === null);
  const known = others
    .filter(({ ctx_path }) => areRelated(folderFor(ctx_path), folderFor(path)) && isReadWith(path, ctx_path))
    .flatMap((proposal) =>
      proposal.changes
        .filter(({ state }) => state === 'dropped' || (state === 'pending' && isPending(withExpiry(config, proposal))))
        .map((change) => ({
          proposal,
          state: change.state,
          statement: statementOf(change),
          effect: proposal.ctx_path === path ? effectOf(change) : null,
        })),
    );
  return (change) => {
    const [statement, effect] = [statementOf(change), effectOf(change)];
    const match = known.find(
      (other) => other.effect === effect || (statement !== null && other.statement === statement),
    );
    if (!match) return null;
    const { id, note } = match.proposal;
    const standing =
      match.state === 'pending'
        ? `it is already waiting in ${id}`
        : `it was rejected in ${id}${note ? ` (${note})` : ''}`;
    return {
      message: `Left out ${describeEntry(change.section, change.after ?? change.before)}: ${standing}.`,
      proposal: id,
    };
  };
}
