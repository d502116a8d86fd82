-- What each thread's comments are about. It is derived from the items: running this starts it afresh, empty.

DROP TABLE IF EXISTS topics;
DROP TABLE IF EXISTS topic_index;
DROP TABLE IF EXISTS topics_waiting;
DROP TABLE IF EXISTS stem_share;

CREATE TABLE topics (
  story INTEGER PRIMARY KEY,
  size INTEGER NOT NULL,  -- how many items the thread had when it was counted
  stems TEXT NOT NULL     -- the most telling first, each with a space after it
);

-- A term is a stem and its tier, such as "stork:0". rowid = -(size << 40 | story), so large threads come first.
CREATE VIRTUAL TABLE topic_index USING fts5 (
  terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '+#&.:*'"
);

-- The threads that have changed since they were last looked at.
CREATE TABLE topics_waiting (story INTEGER PRIMARY KEY);

-- How many comments in a million have a stem. Rare stems are left out.
CREATE TABLE stem_share (stem TEXT PRIMARY KEY, per_million INTEGER NOT NULL) WITHOUT ROWID;
