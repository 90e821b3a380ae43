export const TRANSCRIPTS = `
  ALTER TABLE sessions ADD imported_at TEXT;

  -- A search reads the prompts, which are few among the events.
  CREATE INDEX events_prompts ON events (session_id) WHERE kind = 'prompt';

  -- A file that has been read to its end. The row outlives its session, so that the file is not read again.
  CREATE TABLE transcripts (
    path TEXT PRIMARY KEY, host TEXT NOT NULL, session_id TEXT NOT NULL, signature TEXT NOT NULL, is_open INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX transcripts_by_session ON transcripts (session_id);

  -- Which event each thing in a transcript became, or already was. A fork repeats the keys of its parent.
  CREATE TABLE transcript_keys (
    key TEXT PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, event_id TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX transcript_keys_by_event ON transcript_keys (session_id, event_id);

  -- The sessions that ctxkit names itself have no transcript.
  CREATE TABLE removed_sessions (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TRIGGER session_removed AFTER DELETE ON sessions WHEN old.id NOT GLOB 'sess_*' AND old.id NOT GLOB 'rcpt_*'
  BEGIN INSERT OR IGNORE INTO removed_sessions VALUES (old.id); END;
  `;
