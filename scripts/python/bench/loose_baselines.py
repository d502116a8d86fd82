"""Stock FTS5 and Tantivy, set up to find stories or comments by any of a query's words."""

from __future__ import annotations

import math
import sqlite3
import time
from typing import Any

import tantivy

from .common import note
from .corpus import Corpus, fold

DEPTH = 100
# Left out of the baselines' queries, which makes them both quicker and better.
STOP_WORDS = frozenset(
    "a an and are as at be by for from how i in is it its my of on or s that the this to was we what why "
    "with you your".split()
)


def telling_words(query: str) -> list[str]:
    words = fold(query).split()
    return [word for word in words if word not in STOP_WORDS] or words


def with_points(scored: list[tuple[float, int, int]]) -> list[int]:
    """Takes (score, points, id), and gives popularity about the share of the rank that hnarchive does."""
    best = max((score for score, _, _ in scored), default=1)
    ranked = sorted(
        ((score / best + 0.02 * math.log1p(points), id) for score, points, id in scored), reverse=True
    )
    return [id for _, id in ranked]


class StemmedFTS5:
    """OR over Porter stems, by BM25."""

    name = "stock FTS5"

    def __init__(self, corpus: Corpus, scope: str = "stories") -> None:
        corpus.texts().close()
        self.database = sqlite3.connect(corpus.derived(f".{scope}.porter.db"))
        self.database.execute("ATTACH ? AS source", (str(corpus.derived(".texts.db")),))
        if self.database.execute("SELECT 1 FROM main.sqlite_schema").fetchone():
            return
        note("indexing with stock FTS5 and stems")
        with self.database:
            self.database.execute("BEGIN")
            self.database.execute(
                "CREATE VIRTUAL TABLE stems USING fts5 (text, content = '', tokenize = porter)"
            )
            self.database.execute(
                "INSERT INTO stems (rowid, text) SELECT id, text FROM texts WHERE scope = ?", (scope,)
            )

    def search(self, query: str) -> tuple[float, list[int]]:
        """Milliseconds, and the ids."""
        match = " OR ".join(f'"{word}"' for word in telling_words(query)) or '""'
        start = time.perf_counter()
        rows = self.database.execute(
            "SELECT -rank, rowid FROM stems(?) ORDER BY rank LIMIT ?", (match, DEPTH)
        )
        hits = rows.fetchall()
        taken = (time.perf_counter() - start) * 1000
        points = "SELECT max(0, coalesce(raised, score)) FROM texts WHERE id = ?"
        return taken, with_points(
            [(score, self.database.execute(points, (id,)).fetchone()[0], id) for score, id in hits]
        )


class StemmedTantivy:
    """OR over English stems, by BM25. Among stories, the stems one edit away count too."""

    name = "Tantivy"

    def __init__(self, corpus: Corpus, scope: str = "stories") -> None:
        self.scope = scope
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
        builder.add_unsigned_field("id", stored=True)
        builder.add_unsigned_field("points", stored=True)
        folder = corpus.derived(f".{scope}.stems.tantivy")
        folder.mkdir(exist_ok=True)
        self.index = tantivy.Index(builder.build(), path=str(folder))
        if self.index.searcher().num_docs == 0:
            self.fill(corpus)
        self.searcher = self.index.searcher()

    def fill(self, corpus: Corpus) -> None:
        note("indexing with Tantivy and stems")
        rows = corpus.texts().execute(
            "SELECT id, coalesce(raised, score), text FROM texts WHERE scope = ?", (self.scope,)
        )
        writer = self.index.writer(heap_size=1_000_000_000, num_threads=1)
        for id, points, text in rows:
            document = tantivy.Document(text=fold(text))
            document.add_unsigned("id", id)
            document.add_unsigned("points", max(0, points))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()

    def search(self, query: str) -> tuple[float, list[int]]:
        """Milliseconds, and the ids."""
        words = [word for word in telling_words(query) if word.isalnum()]
        start = time.perf_counter()
        parts: list[Any] = [self.index.parse_query(word, ["text"]) for word in words]
        # A fuzzy term scores 1, so it is raised to about what a fairly common word would.
        parts += [
            tantivy.Query.boost_query(
                self.index.parse_query(word, ["text"], fuzzy_fields={"text": (False, 1, True)}), 3
            )
            for word in words
            if len(word) > 3 and self.scope == "stories"
        ]
        either = tantivy.Query.boolean_query([(tantivy.Occur.Should, part) for part in parts])
        hits = self.searcher.search(either, DEPTH, count=False).hits
        taken = (time.perf_counter() - start) * 1000
        documents = [(score, self.searcher.doc(address)) for score, address in hits]
        return taken, with_points(
            [(score, document["points"][0], document["id"][0]) for score, document in documents]
        )


def both(corpus: Corpus, scope: str = "stories") -> list[StemmedFTS5 | StemmedTantivy]:
    return [StemmedFTS5(corpus, scope), StemmedTantivy(corpus, scope)]
