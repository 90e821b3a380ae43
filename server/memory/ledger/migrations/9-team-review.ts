export const TEAM_REVIEW = `
  -- The JSON of a file that no report counts: the facts that its sessions name, or its proposals and decisions.
  ALTER TABLE team_files RENAME facts TO content;

  -- A row of proposals or check_proposals that the team knows of, and the decisions on it. member is null for our own.
  CREATE TABLE team_proposals (id TEXT PRIMARY KEY, member TEXT, state TEXT NOT NULL);

  CREATE INDEX team_sessions_overnight ON team_sessions (last_seen_at, started_at, agent)
    WHERE substr(started_at, 1, 10) != substr(last_seen_at, 1, 10);
  `;
