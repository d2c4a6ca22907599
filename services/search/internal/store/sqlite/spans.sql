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
