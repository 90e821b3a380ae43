export const TABLES = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE sessions (
    id TEXT PRIMARY KEY, title TEXT, repo_path TEXT NOT NULL, working_dir TEXT NOT NULL, branch TEXT,
    agent_id TEXT, agent_config TEXT, status TEXT NOT NULL,
    started_at TEXT NOT NULL, last_seen_at TEXT NOT NULL, ended_at TEXT
  );
  CREATE INDEX sessions_by_start ON sessions (started_at);
  CREATE INDEX sessions_by_last_seen ON sessions (last_seen_at);
  CREATE INDEX sessions_by_status ON sessions (status, last_seen_at);

  CREATE TABLE events (
    id TEXT PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    type TEXT NOT NULL, kind TEXT NOT NULL DEFAULT 'tool', at TEXT NOT NULL, subagent TEXT, tool TEXT, call_id TEXT,
    exit_code INTEGER, already_sent INTEGER NOT NULL DEFAULT 0, summary TEXT NOT NULL, receipt_id TEXT, payload TEXT
  );
  CREATE INDEX events_by_session ON events (session_id, at);
  CREATE INDEX events_by_time ON events (at);
  CREATE INDEX events_by_call ON events (session_id, call_id) WHERE call_id NOT NULL;
  -- A commit is an event of its session, with the commit's id as its call_id.
  CREATE INDEX events_by_commit ON events (call_id) WHERE kind = 'commit';

  CREATE TABLE revisions (
    id TEXT PRIMARY KEY, key TEXT NOT NULL, source TEXT NOT NULL, section TEXT NOT NULL, entry_id TEXT NOT NULL,
    context TEXT NOT NULL, content TEXT NOT NULL, tokens INTEGER NOT NULL, locked INTEGER NOT NULL,
    items TEXT NOT NULL, commands TEXT NOT NULL, fields TEXT, first_seen_at TEXT NOT NULL
  );
  CREATE INDEX revisions_by_key ON revisions (key);

  -- The counts repeat what deliveries and misses hold, so that a report reads one narrow row for each receipt.
  CREATE TABLE receipts (
    id TEXT PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    author TEXT NOT NULL, via TEXT NOT NULL, served_at TEXT NOT NULL,
    total_tokens INTEGER NOT NULL, budget_tokens INTEGER NOT NULL,
    served_facts INTEGER NOT NULL, served_tokens INTEGER NOT NULL,
    used_facts INTEGER NOT NULL DEFAULT 0, used_tokens INTEGER NOT NULL DEFAULT 0,
    cited_facts INTEGER NOT NULL DEFAULT 0, touch_facts INTEGER NOT NULL DEFAULT 0,
    edit_facts INTEGER NOT NULL DEFAULT 0, ran_facts INTEGER NOT NULL DEFAULT 0, misses INTEGER NOT NULL DEFAULT 0,
    request TEXT NOT NULL, subagent TEXT,
    -- How the facts were asked for. Null when the request cannot be run again.
    asked TEXT
  );
  CREATE INDEX receipts_by_session ON receipts (session_id, served_at);
  CREATE INDEX receipts_by_time ON receipts (served_at);

  CREATE TABLE receipt_details (
    receipt_id TEXT PRIMARY KEY REFERENCES receipts ON DELETE CASCADE, detail TEXT NOT NULL
  );
  CREATE INDEX receipts_by_branch ON receipt_details (detail ->> 'branch');

  CREATE TABLE deliveries (
    receipt_id TEXT NOT NULL REFERENCES receipts ON DELETE CASCADE, fact_id TEXT NOT NULL,
    position INTEGER NOT NULL, label TEXT NOT NULL, line INTEGER NOT NULL, used INTEGER NOT NULL DEFAULT 0,
    verdict TEXT, files TEXT NOT NULL, ranking TEXT NOT NULL, PRIMARY KEY (receipt_id, fact_id)
  );
  CREATE INDEX deliveries_by_fact ON deliveries (fact_id);

  CREATE TABLE evidence (
    receipt_id TEXT NOT NULL REFERENCES receipts ON DELETE CASCADE, fact_id TEXT NOT NULL, kind TEXT NOT NULL,
    detail TEXT NOT NULL, at TEXT NOT NULL, event_id TEXT, PRIMARY KEY (receipt_id, fact_id, kind)
  ) WITHOUT ROWID;
  CREATE INDEX evidence_by_event ON evidence (event_id);

  CREATE TABLE misses (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, fact_id TEXT NOT NULL,
    receipt_id TEXT NOT NULL REFERENCES receipts ON DELETE CASCADE,
    line INTEGER NOT NULL, file TEXT NOT NULL, at TEXT NOT NULL, event_id TEXT, PRIMARY KEY (session_id, fact_id)
  ) WITHOUT ROWID;
  CREATE INDEX misses_by_receipt ON misses (receipt_id);
  CREATE INDEX misses_by_fact ON misses (fact_id);
  CREATE INDEX misses_by_event ON misses (event_id);
  CREATE INDEX misses_by_time ON misses (at);

  -- What one agent has in its context window now. The main agent's subagent is ''.
  CREATE TABLE held_facts (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, subagent TEXT NOT NULL,
    key TEXT NOT NULL, fact_id TEXT NOT NULL, wording TEXT NOT NULL, via TEXT NOT NULL,
    PRIMARY KEY (session_id, subagent, key)
  ) WITHOUT ROWID;

  -- What one run of the hook leaves for the next.
  CREATE TABLE hook_notes (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, subagent TEXT NOT NULL,
    topic TEXT NOT NULL, value TEXT NOT NULL, at TEXT NOT NULL
  );
  CREATE INDEX hook_notes_by_topic ON hook_notes (session_id, subagent, topic);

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

  -- A suggestion that a person has dealt with. One with no proposal was dismissed.
  CREATE TABLE answered_suggestions (id TEXT PRIMARY KEY, proposal_id TEXT, at TEXT NOT NULL) WITHOUT ROWID;
  `;
