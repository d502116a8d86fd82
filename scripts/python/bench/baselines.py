"""Stock FTS5 and Tantivy, over the same text as hnarchive."""

from __future__ import annotations

import sqlite3
import time
from typing import Any

import tantivy

from .common import note
from .corpus import Corpus, fold


def split_typed(typed: str) -> tuple[list[str], str | None]:
    """The finished words, and the unfinished one."""
    words = fold(typed).split()
    return (words, None) if typed.endswith(" ") else (words[:-1], words[-1])


class StockFTS5:
    """Contentless tables with the default tokenizer and settings."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.path = corpus.derived(".stock.db")

    def build(self) -> float:
        """Indexes the text afresh, from a table in one transaction, and returns the seconds that took."""
        self.corpus.texts().close()
        note("indexing with stock FTS5")
        self.path.unlink(missing_ok=True)
        database = sqlite3.connect(self.path)
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("ATTACH ? AS source", (str(self.corpus.derived(".texts.db")),))
        start = time.perf_counter()
        with database:
            for scope in ("stories", "comments"):
                database.execute(f"CREATE VIRTUAL TABLE {scope} USING fts5 (text, content = '')")
                database.execute(
                    f"INSERT INTO {scope} (rowid, text) SELECT id, text FROM texts WHERE scope = ?", (scope,)
                )
        return time.perf_counter() - start

    def milliseconds(self, keystrokes: list[str], scope: str) -> list[float]:
        if not self.path.exists():
            self.build()
        database = sqlite3.connect(self.path)
        times = []
        for typed in keystrokes:
            words, prefix = split_typed(typed)
            match = " ".join([f'"{word}"' for word in words] + ([f'"{prefix}"*'] if prefix else []))
            start = time.perf_counter()
            database.execute(f"SELECT rowid FROM {scope}(?) ORDER BY rank LIMIT 20", (match,)).fetchall()
            times.append((time.perf_counter() - start) * 1000)
        return times


class Tantivy:
    """Exact results: the unfinished word is a regular expression, and a fast field gives the order."""

    def __init__(self, corpus: Corpus, scope: str) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="whitespace")
        builder.add_unsigned_field("popular", fast=True)
        builder.add_unsigned_field("recent", fast=True)
        self.schema = builder.build()
        folder = corpus.derived(f".{scope}.tantivy")
        folder.mkdir(exist_ok=True)
        index = tantivy.Index(self.schema, path=str(folder))
        if index.searcher().num_docs == 0:
            rows = corpus.texts().execute(
                "SELECT id, coalesce(raised, score), text FROM texts WHERE scope = ?", (scope,)
            )
            note("indexing with Tantivy")
            writer = index.writer(heap_size=1_000_000_000, num_threads=1)
            for id, score, text in rows:
                document = tantivy.Document(text=fold(text))
                document.add_unsigned("popular", score << 32 | id)
                document.add_unsigned("recent", id)
                writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()
            index.reload()
        self.searcher = index.searcher()

    def search(self, typed: str, order: str) -> tuple[float, list[int]]:
        """Milliseconds, and the best 20 ids."""
        words, prefix = split_typed(typed)
        start = time.perf_counter()
        parts: list[Any] = [tantivy.Query.term_query(self.schema, "text", word) for word in words]
        if prefix:
            parts.append(tantivy.Query.regex_query(self.schema, "text", prefix + ".*"))
        query = tantivy.Query.boolean_query([(tantivy.Occur.Must, part) for part in parts])
        hits = self.searcher.search(query, 20, count=False, order_by_field=order).hits
        return (time.perf_counter() - start) * 1000, [key & 0xFFFFFFFF for key, _ in hits]
