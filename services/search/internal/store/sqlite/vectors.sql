-- A turn's quantised vectors, under its id. They are kept apart so that reading them all reads no text.
CREATE TABLE vectors (
  id    INTEGER PRIMARY KEY,
  model TEXT,
  time  INTEGER,
  mark  INTEGER,
  data  BLOB
) STRICT;

CREATE INDEX vectors_by_model ON vectors (model, id, mark);

CREATE TRIGGER vectors_go_with_turns AFTER DELETE ON turns BEGIN
  DELETE FROM vectors WHERE id = old.id;
END;
