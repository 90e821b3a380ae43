// What teammates shared has tables of its own. Reports read them beside this clone's, and nothing else does, so a
// teammate's row is never exported, judged again, expired as ours or shared onward.
export const TEAM = `
  -- seen is the snapshot that was read last, and problem says why it was skipped.
  CREATE TABLE team_members (id TEXT PRIMARY KEY, person TEXT, shared_at TEXT, seen TEXT, problem TEXT) WITHOUT ROWID;

  -- One file of a snapshot. content is the JSON that no report counts: its sessions' facts, or its proposals and decisions.
  CREATE TABLE team_files (
    row INTEGER PRIMARY KEY, member TEXT NOT NULL, name TEXT NOT NULL, blob TEXT, content TEXT NOT NULL, UNIQUE (member, name)
  );

  CREATE TABLE team_sessions (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, member TEXT NOT NULL, file INTEGER NOT NULL, agent TEXT, branch TEXT,
    state TEXT NOT NULL, started_at TEXT NOT NULL, last_seen_at TEXT NOT NULL, imported_at TEXT
  );
  CREATE INDEX team_sessions_by_file ON team_sessions (file);
  CREATE INDEX team_sessions_by_member ON team_sessions (member);
  CREATE INDEX team_sessions_by_start ON team_sessions (started_at, last_seen_at, agent, state);
  CREATE INDEX team_sessions_by_last_seen ON team_sessions (last_seen_at);
  CREATE INDEX team_sessions_overnight ON team_sessions (last_seen_at, started_at, agent)
    WHERE substr(started_at, 1, 10) != substr(last_seen_at, 1, 10);

  -- marks holds what the session counts towards, each with its time, as {kind: {key: time}}.
  CREATE TABLE team_details (session INTEGER PRIMARY KEY, marks TEXT NOT NULL, detail TEXT NOT NULL);

  -- The branches that a session worked on and the commits that it made, by which a pull request finds it.
  CREATE TABLE team_links (session INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (session, name)) WITHOUT ROWID;
  CREATE INDEX team_links_by_name ON team_links (name);

  CREATE TABLE team_outcomes (
    session INTEGER NOT NULL, key TEXT NOT NULL, check_id TEXT NOT NULL, outcome TEXT NOT NULL, at TEXT NOT NULL,
    event_id TEXT NOT NULL, call_id TEXT, step TEXT
  );
  CREATE INDEX team_outcomes_by_session ON team_outcomes (session);
  CREATE INDEX team_outcomes_by_rule ON team_outcomes (key, check_id, outcome, at, session);

  -- Daily sums over every member. A session that has no agent is counted under ''.
  CREATE TABLE team_mark_tallies (
    kind TEXT, key TEXT, day TEXT, agent TEXT, times INTEGER NOT NULL, PRIMARY KEY (kind, key, day, agent)
  ) WITHOUT ROWID;
  CREATE TRIGGER team_mark_tallies_emptied AFTER UPDATE ON team_mark_tallies WHEN new.times = 0 BEGIN
    DELETE FROM team_mark_tallies WHERE (kind, key, day, agent) = (new.kind, new.key, new.day, new.agent);
  END;
  CREATE TABLE team_outcome_tallies (
    key TEXT, check_id TEXT, outcome TEXT, day TEXT, agent TEXT, times INTEGER NOT NULL,
    PRIMARY KEY (key, check_id, outcome, day, agent)
  ) WITHOUT ROWID;
  CREATE TRIGGER team_outcome_tallies_emptied AFTER UPDATE ON team_outcome_tallies WHEN new.times = 0 BEGIN
    DELETE FROM team_outcome_tallies
    WHERE (key, check_id, outcome, day, agent) = (new.key, new.check_id, new.outcome, new.day, new.agent);
  END;

  -- A session that was left out of a file because another clone has it too.
  CREATE TABLE team_twins (file INTEGER NOT NULL, id TEXT NOT NULL, PRIMARY KEY (file, id)) WITHOUT ROWID;

  CREATE TABLE team_successors (
    key TEXT NOT NULL, member TEXT NOT NULL, successor TEXT, at TEXT, PRIMARY KEY (key, member)
  ) WITHOUT ROWID;

  -- A row of proposals or check_proposals that the team knows of, and the decisions on it. member is null for our own.
  CREATE TABLE team_proposals (id TEXT PRIMARY KEY, member TEXT, state TEXT NOT NULL);

  -- Outcomes and uses outlive their session. This says whose it was.
  CREATE TABLE expired_sessions (
    id TEXT PRIMARY KEY, person TEXT, clone TEXT, repo_path TEXT NOT NULL, agent_id TEXT, branch TEXT,
    started_at TEXT NOT NULL, last_seen_at TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE TRIGGER session_expired AFTER DELETE ON sessions BEGIN
    INSERT OR REPLACE INTO expired_sessions
    VALUES (old.id, old.person, old.clone, old.repo_path, old.agent_id, old.branch, old.started_at, old.last_seen_at);
  END;
  `;
