-- What the user made. Nothing here depends on an item being archived.
-- A removal keeps its row, and `changed` is in milliseconds, so that the later of two changes can win.

CREATE TABLE bookmark (
  id INTEGER PRIMARY KEY,
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  created INTEGER NOT NULL,  -- epoch seconds
  tags TEXT NOT NULL,        -- JSON array
  note TEXT,
  -- Each is 0 until there is something to set or clear, so a bare bookmark never erases another machine's note.
  tags_changed INTEGER NOT NULL,
  note_changed INTEGER NOT NULL
);

CREATE TABLE read_mark (id INTEGER PRIMARY KEY, active INTEGER NOT NULL, changed INTEGER NOT NULL);

CREATE TABLE mute (rule TEXT PRIMARY KEY, active INTEGER NOT NULL, changed INTEGER NOT NULL) WITHOUT ROWID;

-- Comments that `catchup --mark-read` has counted in a bookmarked thread. They are still unread.
CREATE TABLE announced (id INTEGER PRIMARY KEY);

-- What the reader remembers. It stays on this machine.
CREATE TABLE thread_place (
  id INTEGER PRIMARY KEY,
  selected INTEGER NOT NULL,
  top INTEGER NOT NULL,       -- the item at the top of the screen
  top_line INTEGER NOT NULL,  -- and how many of its lines are scrolled off
  folded TEXT NOT NULL        -- JSON array
);

CREATE TABLE reader_memory (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE search_history (position INTEGER PRIMARY KEY, query TEXT NOT NULL UNIQUE);
