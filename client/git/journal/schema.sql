-- The key of the fingerprints.
CREATE TABLE secret (key BLOB NOT NULL);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  start_time INTEGER NOT NULL,
  end_time INTEGER NOT NULL,
  -- A session's notes are out of date while changes is greater than noted.
  changes INTEGER NOT NULL DEFAULT 1,
  noted INTEGER NOT NULL DEFAULT 0,
  -- A digest of the notes that the store has.
  digest INTEGER NOT NULL DEFAULT 0,
  -- The files in a working tree whose change may change those notes, a line each, and a digest of their sizes and times.
  watched TEXT NOT NULL DEFAULT '',
  watched_stamp INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_outdated ON sessions (id) WHERE changes > noted;
CREATE INDEX sessions_watched ON sessions (id) WHERE watched != '';

-- A JournalSession each. They are apart, so that marking a session does not rewrite its fingerprints.
CREATE TABLE turns (session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, body BLOB NOT NULL);

CREATE TABLE commits (
  project TEXT NOT NULL,
  sha TEXT NOT NULL,
  author_time INTEGER NOT NULL,
  commit_time INTEGER NOT NULL,
  clone TEXT NOT NULL,
  has_paths INTEGER NOT NULL,
  -- A JournalCommit, and a JournalDiff once one was needed.
  body BLOB NOT NULL,
  diff BLOB,
  PRIMARY KEY (project, sha)
);
CREATE INDEX commits_by_time ON commits (commit_time);

CREATE TABLE clones (
  dir TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  -- The time of the earliest turn that worked in it.
  first_used INTEGER NOT NULL,
  -- A Look, and its refs, as JSON.
  look TEXT NOT NULL DEFAULT '{}',
  refs TEXT NOT NULL DEFAULT '[]'
);

-- The working trees that were ever seen, so that one which is removed keeps its repository.
CREATE TABLE folders (root TEXT PRIMARY KEY, host TEXT NOT NULL, repository TEXT NOT NULL, clone TEXT NOT NULL);

-- Small facts by name, such as which store has the notes.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
