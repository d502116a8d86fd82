-- Search by meaning. These tables exist only while it is on, and all but the first can be derived from the items.

CREATE TABLE meaning (
  model TEXT NOT NULL,
  min_points INTEGER NOT NULL,
  centre BLOB,                    -- the mean of some titles' vectors, as little-endian floats; NULL until it is needed
  basis INTEGER NOT NULL,         -- how many stories the archive had then
  copy_label INTEGER,             -- a random number that the file beside the archive ends with, if it has a copy
  copied_blocks INTEGER NOT NULL  -- of the blocks below this one
);

-- The vectors, in cells of 56 bytes. A block fits in a page, so a scan reads it where it lies.
CREATE TABLE meaning_block (block INTEGER PRIMARY KEY, cells BLOB NOT NULL);
CREATE TABLE meaning_place (id INTEGER PRIMARY KEY, block INTEGER NOT NULL);

-- The stories that are to have a vector, and have none yet.
CREATE TABLE meaning_waiting (points INTEGER, id INTEGER, PRIMARY KEY (points, id)) WITHOUT ROWID;
