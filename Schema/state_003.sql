-- Each thing that the user adds is a row of its own, named by a token that is the same on every machine. Removing
-- it turns that row off, so a removal can only take what its maker had seen. Rows from format 2 get tokens that
-- follow from their content, so that machines which upgrade apart agree on them.

CREATE TABLE bookmark_part (
  id INTEGER PRIMARY KEY,
  bookmark INTEGER NOT NULL,
  token TEXT NOT NULL,
  kind TEXT NOT NULL,  -- 'saved', 'tag', 'note' or 'newest_id'
  value TEXT,          -- erased once it is off and no undo can need it
  added INTEGER NOT NULL,
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  UNIQUE (bookmark, token)
);

INSERT INTO bookmark_part (bookmark, token, kind, value, added, active, changed)
SELECT id, 'saved', 'saved', created, changed, active, changed FROM bookmark
UNION ALL
SELECT bookmark.id, 'tag ' || tag.value, 'tag', tag.value, tags_changed + min(tag.key), 1, tags_changed
FROM bookmark, json_each(bookmark.tags) AS tag GROUP BY bookmark.id, tag.value
UNION ALL
SELECT id, 'note ' || note_changed || ' ' || length(CAST(note AS BLOB)), 'note', note, note_changed, 1, note_changed
FROM bookmark WHERE note IS NOT NULL;

-- What each bookmark's parts add up to, for reading.
ALTER TABLE bookmark RENAME TO bookmark_2;
CREATE TABLE bookmark (
  id INTEGER PRIMARY KEY,
  active INTEGER NOT NULL,
  created INTEGER NOT NULL,  -- epoch seconds
  tags TEXT NOT NULL,        -- JSON array
  note TEXT,
  newest_id INTEGER          -- the archive's highest id when it was made, if its item was there
);
INSERT INTO bookmark SELECT id, active, created, tags, note, NULL FROM bookmark_2;
DROP TABLE bookmark_2;
CREATE INDEX bookmark_order ON bookmark (created) WHERE active;

ALTER TABLE announced ADD COLUMN active INTEGER NOT NULL DEFAULT 1;
ALTER TABLE announced ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE watch RENAME TO watch_2;
ALTER TABLE reported RENAME TO reported_2;

-- Each time that a watch was added, here or elsewhere. Rows with one name, query and scope are one watch.
CREATE TABLE watch (
  id INTEGER PRIMARY KEY,  -- the order in which this machine came to know them
  token TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  query TEXT NOT NULL,
  scope TEXT NOT NULL,
  added INTEGER NOT NULL,  -- 0 in a removal from format 2, which takes every earlier watch of that name
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL
);

-- Each check that reported something.
CREATE TABLE report (
  id INTEGER PRIMARY KEY,
  token TEXT NOT NULL UNIQUE,
  watch INTEGER NOT NULL,
  active INTEGER NOT NULL,
  changed INTEGER NOT NULL
);

-- The matches of each report. Those of report 0 were there when the watch was added. A common word has millions.
CREATE TABLE reported (
  watch INTEGER NOT NULL,
  block INTEGER NOT NULL,  -- the ids' bits above the lowest 16
  report INTEGER NOT NULL,
  ids BLOB NOT NULL,       -- those 16 bits of each, ascending and little-endian
  PRIMARY KEY (watch, block, report)
);

INSERT INTO watch (token, name, query, scope, added, active, changed)
SELECT changed || ' ' || active || ' ' || name || ' ' || scope || ' ' || query, name, query, scope,
  iif(active, changed, 0), active, changed
FROM watch_2 ORDER BY name;
INSERT INTO reported SELECT watch.id, block, 0, ids FROM reported_2 JOIN watch ON watch.name = reported_2.watch;
DROP TABLE watch_2;
DROP TABLE reported_2;

-- What `undo` can take back. It stays on this machine.
CREATE TABLE step (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time INTEGER NOT NULL,
  summary TEXT NOT NULL,
  is_merge INTEGER NOT NULL
);

-- Each row that a step changed, as it was before. Both are null for a row that the step made.
CREATE TABLE step_row (
  step INTEGER NOT NULL,
  kind TEXT NOT NULL,  -- the row's table
  key NOT NULL,
  was_active INTEGER,
  was_changed INTEGER,
  PRIMARY KEY (step, kind, key)
) WITHOUT ROWID;

-- A backup that still has one of these steps has rows that were given up, not lost.
CREATE TABLE undone_merge (step INTEGER PRIMARY KEY, time INTEGER NOT NULL);

-- When each thread was last open, which decides what is new in it. It stays on this machine.
CREATE TABLE thread_visit (
  id INTEGER PRIMARY KEY,
  newest INTEGER NOT NULL,         -- the highest id that the thread had then
  newest_before INTEGER NOT NULL,  -- and at the sitting before
  time INTEGER NOT NULL
);
