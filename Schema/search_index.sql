-- The search index is derived from the items. It is no migration: running this starts it afresh, empty.
-- Terms are folded in Swift, so the tokenizer only has to split them at spaces.
-- FTS5 stops early only in rowid order, and is fastest ascending, so each rowid is a negated sort key.

DROP TABLE IF EXISTS story_by_points;
DROP TABLE IF EXISTS story_by_id;
DROP TABLE IF EXISTS comment_by_id;
DROP TABLE IF EXISTS article_by_id;
DROP TABLE IF EXISTS vocabulary;

-- rowid = -(points << 40 | id)
CREATE VIRTUAL TABLE story_by_points USING fts5 (
  title, text, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#&.:*'"
);
-- rowid = -id
CREATE VIRTUAL TABLE story_by_id USING fts5 (
  title, text, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#&.:*'"
);
CREATE VIRTUAL TABLE comment_by_id USING fts5 (
  text, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#&.:*'"
);

CREATE VIRTUAL TABLE article_by_id USING fts5 (
  text, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#&.:*'"
);

-- Words by how many items have them, for completions and spelling. It is refreshed as the archive grows.
CREATE TABLE vocabulary (
  corpus TEXT NOT NULL,
  word TEXT NOT NULL,
  items INTEGER NOT NULL,
  PRIMARY KEY (corpus, word)
) WITHOUT ROWID;
