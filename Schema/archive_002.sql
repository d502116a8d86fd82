-- Coverage follows from ids. Columns that hold a time say whose it is: the site's, read from its newest items,
-- or the local clock's, which only paces requests.

-- Runs of ids that are stored or recorded as absent. Derived, like whole_days; the program fills both.
CREATE TABLE accounted (first_id INTEGER PRIMARY KEY, last_id INTEGER NOT NULL);

-- The UTC days that a run of accounted ids proves whole, for the runs that prove any.
CREATE TABLE whole_days (first_id INTEGER PRIMARY KEY, first_day INTEGER NOT NULL, last_day INTEGER NOT NULL);

-- Runs of new ids that plain syncs are to fetch. They move to `owed` as there is room.
CREATE TABLE wanted (first_id INTEGER PRIMARY KEY, last_id INTEGER NOT NULL);

-- What is known of each UTC day's stories from listing them.
CREATE TABLE listing (
  day INTEGER PRIMARY KEY,
  points INTEGER,            -- every story that had this many points at as_of is stored
  as_of INTEGER NOT NULL,    -- site time
  checked INTEGER,           -- local time
  has_all INTEGER NOT NULL,  -- every story is stored, whatever its points
  pruned_below INTEGER       -- stories with fewer points were pruned, and a plain sync leaves them out
);

-- Format 1's flags came from the local clock. Only what was wanted is kept, to be listed again.
INSERT INTO listing
SELECT day, story_points, 0, NULL, 0, iif(pruned, coalesce(story_points, 9223372036854775807), NULL) FROM coverage;
DROP TABLE coverage;

-- The local time at which `due` was set, and the count of nulls at which Algolia was last asked.
ALTER TABLE owed ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE owed ADD COLUMN algolia_asked INTEGER NOT NULL DEFAULT 0;

-- Format 1 could record an id as absent before it existed, or without asking Algolia.
UPDATE owed SET due = 0, nulls = 0 WHERE nulls > 0;
UPDATE owed SET since = coalesce((SELECT fetched FROM item WHERE item.id = owed.id), due) WHERE due > 0;

-- Site time.
ALTER TABLE whole_thread ADD COLUMN as_of INTEGER NOT NULL DEFAULT 0;
UPDATE whole_thread SET as_of = min(fetched, coalesce((SELECT time FROM item ORDER BY id DESC LIMIT 1), 0));

-- Services that have turned us away, in local time.
CREATE TABLE backoff (
  service TEXT PRIMARY KEY,
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  strikes INTEGER NOT NULL  -- how often in a row
) WITHOUT ROWID;

INSERT INTO backoff SELECT 'Algolia', value - 86400, value, 1 FROM meta WHERE key = 'algolia_not_before';

-- first_sync is now a site time. A first sync that never got through leaves only the time of its attempt.
UPDATE meta SET key = 'first_attempt'
WHERE key = 'first_sync' AND NOT EXISTS (SELECT 1 FROM meta WHERE key = 'first_followed_id');

-- One dated before the site began set out to crawl it from id 1.
DELETE FROM owed WHERE priority = 2 AND (SELECT value FROM meta WHERE key = 'first_sync') < 1160352000;
DELETE FROM meta
WHERE key IN ('first_sync', 'cursor') AND (SELECT value FROM meta WHERE key = 'first_sync') < 1160352000;

-- One dated ahead is more than the usual three to four days after the first item that it followed.
UPDATE meta SET value = followed.time + 3 * 86400
FROM (
  SELECT time FROM item
  WHERE id >= (SELECT value FROM meta WHERE key = 'first_followed_id') AND time >= 1160352000 ORDER BY id LIMIT 1
) AS followed
WHERE key = 'first_sync' AND value > followed.time + 5 * 86400;

-- The next plain sync finds its first id again, and fetches what is missing from there on.
DELETE FROM meta WHERE key IN ('first_followed_id', 'cursor_time', 'algolia_not_before');

INSERT INTO meta VALUES ('jitter_seed', abs(random() % 1000));

-- How far each pass of a stopped `sync --refresh` came, by the range and scope that it was asked for.
CREATE TABLE refresh (
  request TEXT NOT NULL,
  pass TEXT NOT NULL,
  first_done INTEGER NOT NULL,  -- this UTC day and the later ones have been read again
  PRIMARY KEY (request, pass)
) WITHOUT ROWID;

-- Which release's terms each index holds. An upgrade rewrites the rows in id order, so two versions can be present.
CREATE TABLE index_state (
  name TEXT PRIMARY KEY,
  version INTEGER NOT NULL,       -- of the rows above `through`; 0 if there are none yet
  next_version INTEGER NOT NULL,  -- of the others
  through INTEGER NOT NULL
) WITHOUT ROWID;

INSERT INTO index_state VALUES
  ('story_by_points', 1, 1, 0), ('story_by_id', 1, 1, 0), ('comment_by_id', 1, 1, 0), ('article_by_id', 1, 1, 0),
  ('item_facts', 0, 0, 0);

-- Eight bytes about each item, a thousand ids to a row, so that a filter need not read the items. Derived.
CREATE TABLE item_facts (block INTEGER PRIMARY KEY, cells BLOB NOT NULL);

-- How many live items each quarter of an hour has, for a trend's shares in any time zone. Kept with the facts.
CREATE TABLE live_count (quarter INTEGER PRIMARY KEY, stories INTEGER NOT NULL, comments INTEGER NOT NULL);

-- The views take `day` from the tally, so that a condition on it leads to an index or a range of ids.
ALTER TABLE tally ADD COLUMN date TEXT GENERATED ALWAYS AS (date(day * 86400, 'unixepoch')) VIRTUAL;
CREATE INDEX tally_date ON tally (date);

DROP VIEW items;
CREATE VIEW items AS
SELECT id, type, iif(deleted, NULL, by) AS by, time, tally.date AS day,
  iif(deleted, NULL, title) AS title, iif(deleted, NULL, url) AS url, iif(deleted, NULL, text) AS text,
  score, descendants, parent, story, poll, parts, kids, dead, deleted
FROM item LEFT JOIN tally ON tally.day = item.day AND id BETWEEN first_id AND last_id;

DROP VIEW stories;
CREATE VIEW stories AS
SELECT id, type, by, time, tally.date AS day, title, url, text, score, descendants,
  (SELECT rank FROM best_rank WHERE best_rank.id = item.id) AS best_rank
FROM item LEFT JOIN tally ON tally.day = item.day
WHERE type IN ('story', 'job', 'poll') AND dead = 0 AND deleted = 0;

DROP VIEW comments;
CREATE VIEW comments AS
SELECT id, by, time, tally.date AS day, parent, story, text
FROM item LEFT JOIN tally ON tally.day = item.day AND id BETWEEN first_id AND last_id
WHERE type = 'comment' AND dead = 0 AND deleted = 0;

-- An index without content cannot be scanned, but every row has the term ":all".
DROP VIEW IF EXISTS story_search;
CREATE VIEW story_search AS
SELECT -rowid AS id, story_by_id AS words FROM story_by_id WHERE story_by_id MATCH '":all"';

DROP VIEW IF EXISTS comment_search;
CREATE VIEW comment_search AS
SELECT -rowid AS id, comment_by_id AS words FROM comment_by_id WHERE comment_by_id MATCH '":all"';

-- The same in the shape of an FTS5 table, which is what Datasette's search box asks.
CREATE VIEW story_fts AS SELECT id AS rowid, words AS story_fts FROM story_search;
CREATE VIEW comment_fts AS SELECT id AS rowid, words AS comment_fts FROM comment_search;
