export const REMINDERS = `
  -- What ctxkit told an agent about a rule. Its kind is 'reminded' or 'blocked'. As outcomes do, it outlives its session.
  CREATE TABLE reminders (
    key TEXT NOT NULL, event_id TEXT NOT NULL, kind TEXT NOT NULL, session_id TEXT NOT NULL, subagent TEXT, agent TEXT,
    call_id TEXT, at TEXT NOT NULL, recorded_at TEXT NOT NULL, reason TEXT NOT NULL, action TEXT,
    condition INTEGER NOT NULL, path TEXT, is_repaired INTEGER, PRIMARY KEY (key, event_id, kind)
  ) WITHOUT ROWID;
  CREATE INDEX reminders_by_session ON reminders (session_id, at);
  CREATE INDEX reminders_by_age ON reminders (recorded_at);

  -- "replaced" is the entry of the checks file that applying it took away, which an undo puts back.
  CREATE TABLE check_proposals (
    id TEXT PRIMARY KEY, key TEXT NOT NULL, content TEXT NOT NULL, definition TEXT NOT NULL, reason TEXT,
    author TEXT NOT NULL, session_id TEXT, status TEXT NOT NULL, created_at TEXT NOT NULL, changed_at TEXT NOT NULL,
    replaced TEXT
  );
  `;
