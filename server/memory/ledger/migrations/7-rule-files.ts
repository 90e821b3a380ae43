export const RULE_FILES = `
  -- One revision can write several files. A rule file holds no history, so its revision's record is in entry.
  CREATE TABLE wider_snapshots (
    revision_id TEXT NOT NULL, worktree TEXT NOT NULL, ctx_path TEXT NOT NULL, version INTEGER NOT NULL,
    created_at TEXT NOT NULL, text_before TEXT NOT NULL, text_after TEXT NOT NULL,
    is_new INTEGER NOT NULL DEFAULT 0, entry TEXT, PRIMARY KEY (revision_id, worktree, ctx_path)
  );
  INSERT INTO wider_snapshots SELECT *, 0, NULL FROM snapshots ORDER BY rowid;
  DROP TABLE snapshots;
  ALTER TABLE wider_snapshots RENAME TO snapshots;
  CREATE INDEX snapshots_by_time ON snapshots (created_at);
  `;
