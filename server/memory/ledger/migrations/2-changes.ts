export const CHANGES = `
  -- A proposal outlives its session, so there is no foreign key.
  CREATE TABLE proposals (
    id TEXT PRIMARY KEY, ctx_path TEXT NOT NULL, status TEXT NOT NULL, title TEXT NOT NULL, reason TEXT,
    author TEXT NOT NULL, session_id TEXT, worktree TEXT NOT NULL, branch TEXT,
    created_at TEXT NOT NULL, opened_at TEXT NOT NULL, resolved_at TEXT, resolved_by TEXT, note TEXT,
    revision_id TEXT, changes TEXT NOT NULL, resolves TEXT
  );
  CREATE INDEX proposals_by_status ON proposals (status, created_at);
  CREATE INDEX proposals_by_session ON proposals (session_id);

  CREATE TABLE conflicts (
    id TEXT PRIMARY KEY, subject TEXT NOT NULL, ctx_path TEXT NOT NULL, status TEXT NOT NULL,
    detected_at TEXT NOT NULL, resolved_at TEXT, dispute TEXT NOT NULL, resolution TEXT
  );
  CREATE UNIQUE INDEX active_conflicts ON conflicts (subject) WHERE status = 'active';

  -- A .ctx on each side of a write. One revision can be written to several worktrees.
  CREATE TABLE snapshots (
    revision_id TEXT NOT NULL, worktree TEXT NOT NULL, ctx_path TEXT NOT NULL, version INTEGER NOT NULL,
    created_at TEXT NOT NULL, text_before TEXT NOT NULL, text_after TEXT NOT NULL, PRIMARY KEY (revision_id, worktree)
  );
  CREATE INDEX snapshots_by_time ON snapshots (created_at);

  CREATE TABLE audit (
    id TEXT PRIMARY KEY, ctx_path TEXT NOT NULL, change_type TEXT NOT NULL, diff_content TEXT NOT NULL,
    initiated_by TEXT NOT NULL, approved_by TEXT NOT NULL, reason TEXT NOT NULL,
    session_id TEXT, proposal_id TEXT, conflict_id TEXT, revision_id TEXT, created_at TEXT NOT NULL
  );
  CREATE INDEX audit_by_time ON audit (created_at);

  -- Writes that have begun. A row that outlives its writer is finished or discarded by the next one.
  CREATE TABLE journal (id TEXT PRIMARY KEY, staged INTEGER NOT NULL, files TEXT NOT NULL, records TEXT NOT NULL);

  CREATE TABLE write_lock (holder TEXT PRIMARY KEY, expires_at INTEGER NOT NULL);
  `;
