import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { auditRow } from '#memory/ledger/history';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import { commit } from '#memory/writer/journal';
import { readSettings, readTarget } from '#memory/writer/target';
import { withWriter } from '#memory/writer/writer';
import { removeEmptyFolders } from '#platform/file-edits';
import { redact } from '#platform/secrets';
import { unifiedDiff } from '#platform/text-diff';
import type { DataMap } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import type { AuditEntry } from '#shared/history';

/** The diff that `editSettingsFile` would make. */
export function previewSettingsFile(workspace: Workspace, path: string, edit: (data: DataMap) => DataMap): string {
  const { text } = readTarget(workspace.repository, path);
  return redact(unifiedDiff(path, text, spliceYaml(text, edit(readSettings(path, text)))));
}

/**
 * Replaces the text of a YAML file of `.ctxl`, and returns its entry in the audit log, or null when nothing changed.
 * `records` gives further rows that stand or fall with the edit.
 */
export function rewriteSettingsFile(
  workspace: Workspace,
  entry: Pick<AuditEntry, 'ctx_path' | 'reason'> & Partial<AuditEntry>,
  rewrite: (text: string) => string,
  records: () => LedgerWrite[] = () => [],
): Promise<AuditEntry | null> {
  return withWriter(workspace, ({ lease }) => {
    const target = readTarget(workspace.repository, entry.ctx_path);
    const text = rewrite(target.text);
    if (text === target.text) {
      record(workspace.ledger, records());
      return null;
    }
    const row = auditRow({
      ...entry,
      change_type: 'config',
      diff_content: unifiedDiff(target.path, target.text, text),
    });
    commit(lease, [{ target, text }], [{ table: 'audit', row }, ...records()]);
    // A file with nothing left in it would only show up in `git status`.
    if (text === '' && target.absolute === join(target.checkout.root, target.path)) {
      rmSync(target.absolute);
      removeEmptyFolders(dirname(target.absolute), target.checkout.root);
    }
    return row;
  });
}

/** Edits such a file in place, keeping its comments. Returns the diff. */
export async function editSettingsFile(
  workspace: Workspace,
  path: string,
  reason: string,
  edit: (data: DataMap) => DataMap,
  records?: () => LedgerWrite[],
): Promise<string> {
  const rewrite = (text: string): string => spliceYaml(text, edit(readSettings(path, text)));
  return (await rewriteSettingsFile(workspace, { ctx_path: path, reason }, rewrite, records))?.diff_content ?? '';
}
