-- UTC days whose stories may have the points that a dump froze for them. An import adds the days that it touches,
-- and at its end keeps those that look frozen.
CREATE TABLE unsettled_day (day INTEGER PRIMARY KEY, is_judged INTEGER NOT NULL DEFAULT 0);

-- UTC days with comments that were read while their threads were open. A plain sync reads them once more.
CREATE TABLE open_day (day INTEGER PRIMARY KEY);

INSERT INTO open_day (day)
SELECT day FROM tally WHERE comments > 0 AND day >= (SELECT value / 86400 - 18 FROM meta WHERE key = 'first_sync');

-- UTC days that a sync took from the public dump, made after their points had stopped moving. They need no listing.
CREATE TABLE dumped_day (day INTEGER PRIMARY KEY);

-- How stories' counts have risen lately, which tells when each came to pass a threshold.
CREATE TABLE rise (
  time INTEGER NOT NULL,  -- site time
  id INTEGER NOT NULL,
  points_before INTEGER NOT NULL,
  points INTEGER NOT NULL,
  comments_before INTEGER NOT NULL,
  comments INTEGER NOT NULL,
  PRIMARY KEY (time, id)
) WITHOUT ROWID;

-- Jobs were taken from Algolia without their text.
INSERT INTO meta SELECT 'jobs_lack_text', 1 WHERE EXISTS (SELECT 1 FROM listing);

-- With the parent, the index also leads to a comment's replies.
DROP INDEX thread_member;
CREATE INDEX thread_member ON item (story, parent) WHERE story IS NOT NULL;
