export const OUTCOMES = `
  -- What would show that work reached a wording, with the check that was read from it.
  ALTER TABLE revisions ADD signs TEXT;
  ALTER TABLE revisions ADD leaves_trace INTEGER NOT NULL DEFAULT 1;
  UPDATE revisions SET leaves_trace = 0 WHERE commands = '[]' AND items = '[]'
    AND NOT EXISTS (SELECT 1 FROM deliveries WHERE fact_id = revisions.id AND files != '[]')
    AND NOT EXISTS (SELECT 1 FROM misses WHERE fact_id = revisions.id);

  -- Its facts that have no evidence and could have left none.
  ALTER TABLE receipts ADD untold_tokens INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE receipts ADD untold_facts INTEGER NOT NULL DEFAULT 0;
  UPDATE receipts SET (untold_facts, untold_tokens) = (SELECT count(*), total(tokens)
    FROM deliveries JOIN revisions ON revisions.id = fact_id WHERE receipt_id = receipts.id AND NOT used AND NOT leaves_trace);
  CREATE INDEX receipts_untold ON receipts (served_at, author, untold_tokens, untold_facts) WHERE untold_facts > 0;

  -- The next two outlive their sessions, so they have no foreign key. Their key is that of the wording that the agent had.
  CREATE TABLE outcomes (
    key TEXT NOT NULL, check_id TEXT NOT NULL, event_id TEXT NOT NULL, fact_id TEXT NOT NULL, session_id TEXT NOT NULL,
    agent TEXT, call_id TEXT, at TEXT NOT NULL, recorded_at TEXT NOT NULL, outcome TEXT NOT NULL, reason TEXT NOT NULL,
    action TEXT, excused_at TEXT, step TEXT, PRIMARY KEY (key, check_id, event_id)
  ) WITHOUT ROWID;
  CREATE INDEX outcomes_by_age ON outcomes (recorded_at);

  -- A session whose work reached a fact. It heeded the fact if it followed or cited it.
  CREATE TABLE uses (
    key TEXT NOT NULL, session_id TEXT NOT NULL, agent TEXT, at TEXT NOT NULL, recorded_at TEXT NOT NULL,
    is_heeded INTEGER NOT NULL, PRIMARY KEY (key, session_id)
  ) WITHOUT ROWID;
  CREATE INDEX uses_by_age ON uses (recorded_at);
  INSERT INTO uses SELECT key, session_id, agent_id, max(at), max(at), max(kind = 'cited')
    FROM (SELECT fact_id, session_id, at, kind FROM evidence JOIN receipts ON id = receipt_id
      UNION ALL SELECT fact_id, session_id, at, 'missed' FROM misses)
    JOIN revisions ON revisions.id = fact_id JOIN sessions ON sessions.id = session_id GROUP BY key, session_id;

  -- The fact that a wording became, and when an agent last had the old one.
  CREATE TABLE successors (key TEXT PRIMARY KEY, successor TEXT NOT NULL, content TEXT NOT NULL, at TEXT NOT NULL) WITHOUT ROWID;

  -- The written check by which a session's record was last judged.
  CREATE TABLE judged (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, key TEXT NOT NULL, mark TEXT NOT NULL,
    PRIMARY KEY (session_id, key)
  ) WITHOUT ROWID;
  `;
