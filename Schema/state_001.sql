-- What the user made. Nothing here depends on an item being archived.
-- A removal keeps its row, and `changed` is in milliseconds, so that the later of two changes can win.

CREATE TABLE bookmark (
  id INTEGER PRIMARY KEY,
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  created INTEGER NOT NULL,  -- epoch seconds
  tags TEXT NOT NULL,        -- JSON array
  note TEXT
);

CREATE TABLE read_mark (id INTEGER PRIMARY KEY, active INTEGER NOT NULL, changed INTEGER NOT NULL);
