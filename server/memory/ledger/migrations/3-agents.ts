export const AGENTS = `
  ALTER TABLE events ADD kind TEXT NOT NULL DEFAULT 'tool';
  ALTER TABLE events ADD subagent TEXT;
  ALTER TABLE events ADD call_id TEXT;
  ALTER TABLE events ADD exit_code INTEGER;
  ALTER TABLE events ADD already_sent INTEGER NOT NULL DEFAULT 0;
  UPDATE events SET kind = 'prompt' WHERE type = 'request';
  CREATE INDEX events_by_call ON events (session_id, call_id) WHERE call_id NOT NULL;
  CREATE INDEX evidence_by_event ON evidence (event_id);
  CREATE INDEX misses_by_event ON misses (event_id);

  ALTER TABLE receipts ADD subagent TEXT;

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
  `;
