-- Tables are private to hnarchive. The views at the end are the stable face for other programs.

CREATE TABLE meta (key TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

-- Short columns come first, so that reading them never follows a long text's overflow pages.
CREATE TABLE item (
  id INTEGER PRIMARY KEY,
  type TEXT,
  dead INTEGER NOT NULL,
  deleted INTEGER NOT NULL,
  time INTEGER,
  score INTEGER,
  descendants INTEGER,
  parent INTEGER,
  poll INTEGER,
  story INTEGER,            -- the thread's root, once known
  source INTEGER NOT NULL,  -- the most trusted so far: 0 a dump, 1 Algolia, 2 Firebase
  fetched INTEGER,          -- when that source was last read; NULL for a dump
  by TEXT,
  title TEXT,
  url TEXT,
  parts TEXT,               -- JSON array
  kids TEXT,                -- JSON array, in the site's order
  text TEXT,
  day INTEGER GENERATED ALWAYS AS (time / 86400) VIRTUAL
);
CREATE INDEX live_post ON item (day, score)
  WHERE type IN ('story', 'job', 'poll') AND dead = 0 AND deleted = 0;
CREATE INDEX thread_member ON item (story) WHERE story IS NOT NULL;
CREATE INDEX orphan ON item (parent) WHERE story IS NULL AND type = 'comment';

-- What each UTC day holds; day -1 is for items without a time. The ids are bounds, and never shrink.
CREATE TABLE tally (
  day INTEGER PRIMARY KEY,
  items INTEGER NOT NULL,
  stories INTEGER NOT NULL,
  comments INTEGER NOT NULL,
  first_id INTEGER NOT NULL,
  last_id INTEGER NOT NULL
);

-- What has been asked for about each UTC day.
CREATE TABLE coverage (
  day INTEGER PRIMARY KEY,
  story_points INTEGER,                 -- every story with this many points is stored
  thread_points INTEGER,                -- and from this many, its thread is stored or owed
  complete INTEGER NOT NULL DEFAULT 0,  -- every id is stored or owed
  checked INTEGER,                      -- when its stories were last listed
  pruned INTEGER NOT NULL DEFAULT 0
);

-- Ids that Firebase is to be asked about.
CREATE TABLE owed (
  id INTEGER PRIMARY KEY,
  due INTEGER,                -- NULL once the id is recorded as absent
  priority INTEGER NOT NULL,
  duties INTEGER NOT NULL,    -- what to do with the reply, as bits
  min_points INTEGER,         -- if set, only a story with this many points is wanted
  nulls INTEGER NOT NULL DEFAULT 0
);

-- Threads that were fetched from their root down.
CREATE TABLE whole_thread (id INTEGER PRIMARY KEY, fetched INTEGER NOT NULL);

-- Runs of ids that the user pruned, which a plain sync must not bring back.
CREATE TABLE pruned (first_id INTEGER PRIMARY KEY, last_id INTEGER NOT NULL);

CREATE TABLE feed_snapshot (
  feed TEXT NOT NULL,
  time INTEGER NOT NULL,
  ids TEXT NOT NULL,  -- JSON array
  PRIMARY KEY (feed, time)
);

CREATE TABLE best_rank (id INTEGER PRIMARY KEY, rank INTEGER NOT NULL);

CREATE TABLE profile (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  created INTEGER,
  karma INTEGER,
  about TEXT,
  fetched INTEGER NOT NULL
);

-- A past day's front page, as the website lists it.
CREATE TABLE front_page (
  day INTEGER PRIMARY KEY,
  fetched INTEGER NOT NULL,
  ids TEXT NOT NULL  -- JSON array
);

-- What came of fetching a story's link.
CREATE TABLE article (
  id INTEGER PRIMARY KEY,
  status TEXT NOT NULL,  -- saved, pdf, paywall or failed
  fetched INTEGER NOT NULL,
  url TEXT NOT NULL,
  reason TEXT,
  title TEXT,
  blocks TEXT            -- JSON array
);

CREATE VIEW items AS
SELECT id, type, iif(deleted, NULL, by) AS by, time, date(time, 'unixepoch') AS day,
  iif(deleted, NULL, title) AS title, iif(deleted, NULL, url) AS url, iif(deleted, NULL, text) AS text,
  score, descendants, parent, story, poll, parts, kids, dead, deleted
FROM item;

CREATE VIEW stories AS
SELECT id, type, by, time, date(time, 'unixepoch') AS day, title, url, text, score, descendants,
  (SELECT rank FROM best_rank WHERE best_rank.id = item.id) AS best_rank
FROM item WHERE type IN ('story', 'job', 'poll') AND dead = 0 AND deleted = 0;

CREATE VIEW comments AS
SELECT id, by, time, date(time, 'unixepoch') AS day, parent, story, text
FROM item WHERE type = 'comment' AND dead = 0 AND deleted = 0;
