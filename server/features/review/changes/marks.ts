import { muteTest, withCopies } from '#features/packs/exclusions';
import { factsWith } from '#memory/catalog/queries';
import type { Fact } from '#memory/fact';
import { isNamedBy, keysOf } from '#memory/fact-keys';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { itemsOf, memberOf, withMember, type DataMap } from '#platform/yaml/data';
import type { MarkInput, Marks } from '#shared/marks';
import { hostsLoading } from './loading-hosts';
import { editSettingsFile } from './settings-file';

/** `keys` go on the list. Taking them off also takes off `aliases`. */
function listed(data: DataMap, list: 'pins' | 'mutes', keys: string[], aliases: string[], wanted?: boolean): DataMap {
  const before = itemsOf(memberOf(data, list));
  const after = wanted
    ? [...before, ...keys.filter((key) => !before.includes(key))]
    : before.filter((other) => ![...keys, ...aliases].some((name) => name === other));
  return wanted === undefined || after.length === before.length ? data : withMember(data, list, after);
}

/** Pins or mutes a fact from any source, in the repository's config. */
export async function markFact(workspace: Workspace, { key, pinned, muted }: MarkInput): Promise<Marks> {
  if (pinned && muted) throw new CtxkitError('invalid', 'A fact cannot be both pinned and muted.');
  if (pinned === undefined && muted === undefined) throw new CtxkitError('invalid', 'Give pinned or muted.');
  const memory = await workspace.memory();
  const [fact] = factsWith(memory.catalog, 'key', [key]);
  if (!fact && (pinned || muted)) throw new CtxkitError('not_found', `There is no fact ${key}.`);
  const verb = pinned ? 'Pin' : muted ? 'Mute' : pinned === false ? 'Unpin' : 'Unmute';
  // A mute names each copy too, or rewording one of them would leave the others to be served.
  const facts = fact?.key === key ? withCopies(memory, fact) : [];
  const copies = unique([key, ...facts.map((each) => each.key)]);
  // Taking a mark off a fact takes it off its pieces and former wordings too.
  const aliasesOf = (marked: Fact[]): string[] =>
    marked.flatMap((each) => [
      ...keysOf(each),
      ...[...memory.formerKeys].flatMap(([old, current]) => (current === each.key ? old : [])),
    ]);
  await editSettingsFile(workspace, WORKSPACE_CONFIG, `${verb} ${key}`, (data) => {
    const withPins = listed(data, 'pins', [key], aliasesOf(facts.slice(0, 1)), muted ? false : pinned);
    return listed(withPins, 'mutes', copies, aliasesOf(facts), pinned ? false : muted);
  });
  const now = await workspace.memory();
  const isMuted = now.config.all('mutes').includes(key) || (fact !== undefined && muteTest(now, now.config)(fact));
  const hosts = isMuted && fact ? hostsLoading(now, workspace.ledger, withCopies(now, fact)) : [];
  return {
    key,
    pinned: isNamedBy(fact ?? { key }, now.config.all('pins')) || fact?.pinned === true,
    muted: isMuted,
    ...(hosts.length > 0 && { loaded_by: hosts }),
  };
}
