-- Saved searches. A removal keeps its row, as a bookmark's does.
CREATE TABLE watch (
  name TEXT PRIMARY KEY,
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  query TEXT NOT NULL,
  scope TEXT NOT NULL
) WITHOUT ROWID;

-- The matches that each watch has reported, or had when it was added. A common word has millions.
CREATE TABLE reported (
  watch TEXT NOT NULL,
  block INTEGER NOT NULL,  -- the ids' bits above the lowest 16
  ids BLOB NOT NULL,       -- those 16 bits of each, ascending and little-endian
  PRIMARY KEY (watch, block)
);
