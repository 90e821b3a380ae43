import { factsWith } from '#memory/catalog/queries';
import { auditRow } from '#memory/ledger/audit';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { commit } from '#memory/writer/journal';
import { readTarget, unreadable } from '#memory/writer/target';
import { withWriter } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { withNewlines } from '#platform/text';
import { unifiedDiff } from '#platform/text-diff';
import { dataOf, isMap, itemsOf, memberOf, withMember, type DataMap } from '#platform/yaml-data';
import { spliceYaml } from '#platform/yaml-splice';
import { parseYamlTree } from '#platform/yaml-tree';
import type { MarkInput, Marks } from '#shared/proposals';

function listed(data: DataMap, list: 'pins' | 'mutes', key: string, wanted: boolean | undefined): DataMap {
  const keys = itemsOf(memberOf(data, list));
  if (wanted === undefined || keys.includes(key) === wanted) return data;
  return withMember(data, list, wanted ? [...keys, key] : keys.filter((other) => other !== key));
}

function readConfigData(text: string): DataMap {
  const { root, refusal } = parseYamlTree(withNewlines(text));
  if (refusal) throw unreadable(WORKSPACE_CONFIG, refusal);
  const data = dataOf(root) ?? {};
  if (isMap(data)) return data;
  throw unreadable(WORKSPACE_CONFIG, {
    code: 'INVALID_SETTING',
    line: root.line,
    message: 'must be a map of settings',
  });
}

/** Pins or mutes a fact from any source, in the repository's config. */
export async function markFact(workspace: Workspace, { key, pinned, muted }: MarkInput): Promise<Marks> {
  if (pinned && muted) throw new CtxkitError('invalid', 'A fact cannot be both pinned and muted.');
  if (pinned === undefined && muted === undefined) throw new CtxkitError('invalid', 'Give pinned or muted.');
  const [fact] = factsWith((await workspace.memory()).catalog, 'key', [key]);
  if (!fact && (pinned || muted)) throw new CtxkitError('not_found', `There is no fact ${key}.`);
  await withWriter(workspace, ({ lease }) => {
    const target = readTarget(workspace.repository, WORKSPACE_CONFIG);
    const data = listed(
      listed(readConfigData(target.text), 'pins', key, muted ? false : pinned),
      'mutes',
      key,
      pinned ? false : muted,
    );
    const text = spliceYaml(target.text, data);
    if (text === target.text) return;
    const verb = pinned ? 'Pin' : muted ? 'Mute' : pinned === false ? 'Unpin' : 'Unmute';
    const row = auditRow({
      ctx_path: WORKSPACE_CONFIG,
      change_type: 'config',
      reason: `${verb} ${key}`,
      diff_content: unifiedDiff(WORKSPACE_CONFIG, target.text, text),
    });
    commit(lease, [{ target, text }], [{ table: 'audit', row }]);
  });
  const config = await workspace.config();
  return {
    key,
    pinned: config.all('pins').includes(key) || fact?.pinned === true,
    muted: config.all('mutes').includes(key),
  };
}
