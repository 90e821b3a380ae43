export const REPLAY = `
  -- How the facts were asked for. Null when the request cannot be run again.
  ALTER TABLE receipts ADD asked TEXT;

  -- A suggestion that a person has dealt with. One with no proposal was dismissed.
  CREATE TABLE answered_suggestions (id TEXT PRIMARY KEY, proposal_id TEXT, at TEXT NOT NULL) WITHOUT ROWID;
  `;
