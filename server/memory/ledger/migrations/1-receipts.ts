export const RECEIPTS = `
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
    type TEXT NOT NULL, at TEXT NOT NULL, tool TEXT, summary TEXT NOT NULL, receipt_id TEXT, payload TEXT
  );
  CREATE INDEX events_by_session ON events (session_id, at);
  CREATE INDEX events_by_time ON events (at);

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
    request TEXT NOT NULL
  );
  CREATE INDEX receipts_by_session ON receipts (session_id, served_at);
  CREATE INDEX receipts_by_time ON receipts (served_at);

  CREATE TABLE receipt_details (
    receipt_id TEXT PRIMARY KEY REFERENCES receipts ON DELETE CASCADE, detail TEXT NOT NULL
  );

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

  CREATE TABLE misses (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, fact_id TEXT NOT NULL,
    receipt_id TEXT NOT NULL REFERENCES receipts ON DELETE CASCADE,
    line INTEGER NOT NULL, file TEXT NOT NULL, at TEXT NOT NULL, event_id TEXT, PRIMARY KEY (session_id, fact_id)
  ) WITHOUT ROWID;
  CREATE INDEX misses_by_receipt ON misses (receipt_id);
  CREATE INDEX misses_by_fact ON misses (fact_id);
  `;
