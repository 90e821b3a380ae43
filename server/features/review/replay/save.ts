import { isIgnored } from '#features/packs/exclusions';
import { placeOfRequest } from '#features/packs/serve-pack';
import { EXPECTATIONS_FILE } from '#memory/catalog/named-facts';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { isNamedBy } from '#memory/fact-keys';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { redact, sanitize } from '#platform/secrets';
import { oneLine } from '#platform/text';
import { isMap, itemsOf, memberOf, textOf, withMember, type Data, type DataMap } from '#platform/yaml/data';
import { LIMITS } from '#shared/limits';
import { REPLAY_LIMITS } from '#shared/limits/replay';
import type { ExpectedRequest, SavedExpectation, SaveExpectationInput } from '#shared/replay';
import { editSettingsFile } from '../changes/settings-file';
import { judge } from './check';
import { readExpectations } from './expectations';

const QUOTED_CHARACTERS = 160;

function requireFacts(memory: Memory, keys: string[]): Fact[] {
  const facts = factsWith(memory.catalog, 'key', keys).filter((fact) => !isIgnored(fact, memory));
  const missing = keys.find((key) => !facts.some((fact) => isNamedBy(fact, [key])));
  if (missing === undefined) return facts;
  throw new CtxkitError('not_found', `There is no fact ${missing}. It may have been changed or removed since.`);
}

/** A key that is only a hash tells a reader nothing, so the fact's words go with it. */
function entryFor({ key, entryId, content }: Fact): Data {
  if (!/^[0-9a-f]{8}(~\d+)?$/.test(entryId)) return key;
  return { key, text: Array.from(oneLine(content)).slice(0, QUOTED_CHARACTERS).join('').trim() };
}

function identityOf({ request, cwd = '', files, budget, mode, agent }: ExpectedRequest): string {
  return JSON.stringify([request.trim(), cwd, files.toSorted(), budget, mode, agent]);
}

/** An entry that was written by hand may spell its paths otherwise, or name a folder that has gone. */
function placed(repository: Repository, entry: ExpectedRequest): ExpectedRequest {
  try {
    return { ...entry, ...placeOfRequest(repository, entry) };
  } catch (error) {
    if (error instanceof CtxkitError) return entry;
    throw error;
  }
}

/** A fact that is named again takes its new side. */
function withFacts(entry: DataMap, sides: Record<'must' | 'must_not', Fact[]>): DataMap {
  const keys = new Set([...sides.must, ...sides.must_not].map(({ key }) => key));
  const isOther = (item: Data): boolean => !keys.has(textOf(memberOf(item, 'key') ?? item) ?? '');
  return Object.entries(sides).reduce((edited, [side, facts]) => {
    const items = [...itemsOf(memberOf(entry, side)).filter(isOther), ...facts.map(entryFor)];
    if (items.length > REPLAY_LIMITS.expectedFacts) {
      throw new CtxkitError('too_large', `${side} would have more than ${REPLAY_LIMITS.expectedFacts} facts.`);
    }
    return withMember(edited, side, items.length > 0 ? items : undefined);
  }, entry);
}

function newEntry({ request, cwd, files, budget, mode, agent }: ExpectedRequest, name?: string): DataMap {
  const fields = { name, request, cwd: cwd || undefined, files: files[0] ? files : undefined, budget, mode, agent };
  return Object.entries(fields).reduce((entry, [field, value]) => withMember(entry, field, value), {});
}

/** Adds an expectation to the file, or adds to the one for the same request. One that fails today is saved too. */
export async function saveExpectation(workspace: Workspace, input: SaveExpectationInput): Promise<SavedExpectation> {
  const { repository } = workspace;
  if (input.must.length + input.must_not.length === 0) {
    throw new CtxkitError('invalid', 'Name a fact that the request must get, or one that it must not.');
  }
  const both = input.must.find((key) => input.must_not.includes(key));
  if (both !== undefined) throw new CtxkitError('invalid', `${both} is under both must and must_not.`);
  const memory = await workspace.memory();
  const sides = {
    must: requireFacts(memory, unique(input.must)),
    must_not: requireFacts(memory, unique(input.must_not)),
  };
  // The file is committed, so it must hold no secret and no path of this machine.
  const request = sanitize(input.request, LIMITS.requestCharacters).trim();
  if (request === '') throw new CtxkitError('invalid', 'The request has no text.');
  const asked = { ...input, ...placeOfRequest(repository, input), request };
  const name = input.name && redact(input.name);

  let index = 0;
  const diff = await editSettingsFile(workspace, EXPECTATIONS_FILE, `Expect facts for: ${oneLine(request)}`, (data) => {
    const entries = itemsOf(memberOf(data, 'expectations'));
    const same = readExpectations(repository).findIndex(
      (other) => identityOf(placed(repository, other)) === identityOf(asked),
    );
    index = same === -1 ? entries.length : same;
    if (index >= REPLAY_LIMITS.expectations) {
      throw new CtxkitError(
        'too_large',
        `${EXPECTATIONS_FILE} already has ${REPLAY_LIMITS.expectations} expectations.`,
      );
    }
    const found = entries[index];
    const entry = isMap(found) ? { ...found, ...(name ? { name } : {}) } : newEntry(asked, name);
    return withMember(data, 'expectations', entries.toSpliced(index, 1, withFacts(entry, sides)));
  });
  const saved = readExpectations(repository)[index];
  if (!saved) throw new CtxkitError('conflict', `${EXPECTATIONS_FILE} was edited during the write.`);
  return { path: EXPECTATIONS_FILE, diff, result: judge(await workspace.memory(), saved) };
}
