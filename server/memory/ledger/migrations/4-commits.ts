export const COMMITS = `
  -- A commit is an event of its session, with the commit's id as its call_id.
  CREATE INDEX events_by_commit ON events (call_id) WHERE kind = 'commit';
  `;
