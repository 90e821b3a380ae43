/** Raise it with any change to the tables or to how sources are read. An older catalog is rebuilt. */
export const CATALOG_VERSION = 27;

/** A full-text table over columns of `table`, kept in step with it. Words arrive already split. */
function fullText(table: string, columns: string[]): string {
  const [name, list] = [`${table}_text`, columns.join(', ')];
  const valuesOf = (row: string): string => columns.map((column) => `${row}.${column}`).join(', ');
  return `
    CREATE VIRTUAL TABLE ${name} USING fts5(${list}, content='${table}', content_rowid='row', tokenize='ascii');
    CREATE VIRTUAL TABLE ${table}_terms USING fts5vocab(${name}, row);
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN
      INSERT INTO ${name} (${name}, rowid, ${list}) VALUES ('delete', old.row, ${valuesOf('old')});
    END;`;
}

export const CATALOG_SCHEMA = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  -- An MCP server or a daemon from before an upgrade may have this file open. version keeps out what it has read.
  CREATE TABLE sources (
    path TEXT PRIMARY KEY, format TEXT NOT NULL, folder TEXT NOT NULL, other_folders TEXT NOT NULL,
    signature TEXT NOT NULL, hash TEXT NOT NULL, checksum TEXT NOT NULL,
    facts INTEGER NOT NULL, tokens INTEGER NOT NULL, traits TEXT NOT NULL,
    version INTEGER NOT NULL CHECK (version = ${CATALOG_VERSION})
  );
  CREATE INDEX sources_by_signature ON sources (path, signature);
  CREATE INDEX sources_by_format ON sources (format, path, signature);

  CREATE TABLE facts (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL, key TEXT NOT NULL, source TEXT NOT NULL, line INTEGER NOT NULL,
    section TEXT NOT NULL, words TEXT NOT NULL, context_words TEXT NOT NULL,
    fact TEXT NOT NULL, fields TEXT, mentions TEXT NOT NULL
  );
  CREATE INDEX facts_by_id ON facts (id);
  CREATE INDEX facts_by_key ON facts (key);
  CREATE INDEX facts_by_source ON facts (source, line);
  ${fullText('facts', ['words', 'context_words'])}

  CREATE TABLE links (
    kind TEXT NOT NULL, value TEXT NOT NULL, fact INTEGER NOT NULL, PRIMARY KEY (kind, value, fact)
  ) WITHOUT ROWID;
  CREATE INDEX links_by_fact ON links (fact);

  CREATE TABLE paths (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, words TEXT NOT NULL);
  CREATE INDEX paths_by_name ON paths (name);
  ${fullText('paths', ['words'])}

  CREATE TABLE sparse_paths (id TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX sparse_paths_by_name ON sparse_paths (name);
  CREATE VIEW known_paths AS SELECT id, name FROM paths UNION ALL SELECT id, name FROM sparse_paths;

  CREATE TABLE commits (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, age INTEGER NOT NULL, time INTEGER NOT NULL,
    words TEXT NOT NULL, files TEXT NOT NULL
  );
  ${fullText('commits', ['words'])}

  CREATE TABLE churn (path TEXT PRIMARY KEY, heat REAL NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID;

  CREATE TABLE moves (
    commit_id TEXT NOT NULL, path TEXT NOT NULL, name TEXT NOT NULL, new_path TEXT, PRIMARY KEY (commit_id, path)
  ) WITHOUT ROWID;
  CREATE INDEX moves_by_name ON moves (name);

  CREATE TABLE baselines (verified_at TEXT PRIMARY KEY, commit_id TEXT NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE changed_files (commit_id TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (commit_id, path)) WITHOUT ROWID;
`;
