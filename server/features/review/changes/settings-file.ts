import { auditRow } from '#memory/ledger/history';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import { commit } from '#memory/writer/journal';
import { readSettings, readTarget } from '#memory/writer/target';
import { withWriter } from '#memory/writer/writer';
import { redact } from '#platform/secrets';
import { unifiedDiff } from '#platform/text-diff';
import type { DataMap } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';

/** The diff that `editSettingsFile` would make. */
export function previewSettingsFile(workspace: Workspace, path: string, edit: (data: DataMap) => DataMap): string {
  const { text } = readTarget(workspace.repository, path);
  return redact(unifiedDiff(path, text, spliceYaml(text, edit(readSettings(path, text)))));
}

/**
 * Edits a YAML file of `.ctxl` in place, keeping its comments, and puts the change in the audit log. `records` gives further
 * rows that stand or fall with the edit. Returns the diff.
 */
export function editSettingsFile(
  workspace: Workspace,
  path: string,
  reason: string,
  edit: (data: DataMap) => DataMap,
  records: () => LedgerWrite[] = () => [],
): Promise<string> {
  return withWriter(workspace, ({ lease }) => {
    const target = readTarget(workspace.repository, path);
    const text = spliceYaml(target.text, edit(readSettings(path, target.text)));
    if (text === target.text) {
      record(workspace.ledger, records());
      return '';
    }
    const diff = unifiedDiff(path, target.text, text);
    const row = auditRow({ ctx_path: path, change_type: 'config', reason, diff_content: diff });
    commit(lease, [{ target, text }], [{ table: 'audit', row }, ...records()]);
    return row.diff_content;
  });
}
