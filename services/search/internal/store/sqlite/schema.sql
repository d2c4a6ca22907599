-- The current format. A change here needs a step in upgrades, in migrate.go.

CREATE TABLE meta (
  key   TEXT PRIMARY KEY,
  value ANY
) STRICT, WITHOUT ROWID;

-- What queries need of a session. It is kept apart from the head so that scanning it reads few pages.
CREATE TABLE sessions (
  pk             INTEGER PRIMARY KEY,
  owner          TEXT NOT NULL,
  id             TEXT NOT NULL,
  visible        INTEGER NOT NULL DEFAULT 0,
  agent          TEXT,
  home           TEXT NOT NULL DEFAULT '', -- the head's sole_repository
  end_time       INTEGER,
  digest         INTEGER,
  filter_version TEXT, -- NULL if there are no copies
  counted_turns  INTEGER,
  last_turn_time INTEGER,
  UNIQUE (owner, id)
) STRICT;

CREATE INDEX sessions_by_end ON sessions (owner, end_time DESC, id) WHERE visible;
CREATE INDEX sessions_by_filter ON sessions (filter_version);

-- session is a chronicle.v1.Session, and rest is the remainder of its chronicle.storage.v1.Head.
CREATE TABLE heads (
  pk      INTEGER PRIMARY KEY,
  session BLOB,
  rest    BLOB
) STRICT;

-- The high 32 bits of id are the session's pk, so a session's turns are one range of the table
-- and a row of the full-text index names its session.
CREATE TABLE turns (
  id             INTEGER PRIMARY KEY,
  hash           INTEGER,
  digest         INTEGER,
  placement      INTEGER,
  position       INTEGER,
  counted        INTEGER,
  time           INTEGER,
  repository     TEXT, -- in lower case, after a slash
  branch         TEXT,
  filter_version TEXT,
  body           BLOB, -- a chronicle.v1.Turn
  meter          TEXT  -- its usage as JSON, since rows of their own would slow every import down
) STRICT;

-- Terms arrive analysed and separated by spaces, which is all that this tokenizer splits them on.
-- The body has most of the terms, and those of the first column are stored without a column number.
CREATE VIRTUAL TABLE turn_index USING fts5 (
  body, title, prompt, extras,
  content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#'"
);

-- A large write buffer makes large segments, and segments are merged 64 at a time, a little with each write.
-- Each segment costs a search one seek, and each round of merging costs an import a tenth of its time.
INSERT INTO turn_index (turn_index, rank) VALUES ('hashsize', 8388608), ('automerge', 64), ('crisismerge', 128);

-- The turns that wait for turn_index, each with the terms that it has from its session. See postponed.go.
CREATE TABLE unindexed (id INTEGER PRIMARY KEY, title TEXT, prompt TEXT, body TEXT, extras TEXT) STRICT;

-- Accounts, tokens, shares and the audit log.
CREATE TABLE records (
  pk   INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  id   TEXT NOT NULL,
  time INTEGER NOT NULL,
  body BLOB,
  UNIQUE (kind, id)
) STRICT;

CREATE INDEX records_by_time ON records (kind, time DESC, id);

CREATE TABLE record_tags (
  tag TEXT,
  pk  INTEGER,
  PRIMARY KEY (tag, pk)
) STRICT, WITHOUT ROWID;

CREATE INDEX record_tags_by_record ON record_tags (pk);

-- OpenTelemetry spans, from which sessions are built.
CREATE TABLE spans (
  owner          TEXT NOT NULL,
  trace          TEXT NOT NULL,
  span           TEXT NOT NULL,
  session        TEXT NOT NULL,
  end_time       INTEGER NOT NULL,
  filter_version TEXT NOT NULL,
  body           BLOB NOT NULL, -- a chronicle.v1.Span
  UNIQUE (trace, span, owner)
) STRICT;

CREATE INDEX spans_by_session ON spans (session, owner, trace);
CREATE INDEX spans_by_end ON spans (end_time);
CREATE INDEX spans_by_filter ON spans (filter_version);

-- The vector.List of a turn's passages, under its id. They are kept apart so that reading them all reads no text.
CREATE TABLE vectors (
  id    INTEGER PRIMARY KEY,
  model TEXT,
  data  BLOB
) STRICT;

CREATE INDEX vectors_by_model ON vectors (model, id);

CREATE TRIGGER vectors_go_with_turns AFTER DELETE ON turns BEGIN
  DELETE FROM vectors WHERE id = old.id;
END;
