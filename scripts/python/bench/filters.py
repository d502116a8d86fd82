"""Keystrokes and counts with one filter, beside the same without, in an archive that is already there."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter
from urllib.parse import urlsplit

from .common import Archive, percentile, target
from .loading import median_times
from .search import keystrokes_of, show, type_all

COUNTED_WORDS = ["rust", "people"]
SAMPLE_SIZE = 20000


def filters_of(archive: Archive) -> dict[str, list[str]]:
    """For each scope, rare and common values of each filter, from a sample of the archive's own items."""
    database = sqlite3.connect(f"file:{archive.path}?mode=ro", uri=True)
    (highest,) = database.execute("SELECT max(id) FROM items").fetchone()
    ids = range(1, highest, max(1, highest // SAMPLE_SIZE))
    rows = [
        row for id in ids for row in database.execute("SELECT by, url, time FROM items WHERE id = ?", (id,))
    ]
    authors = [name for name, _ in Counter(by for by, _, _ in rows if by).most_common()]
    links = [urlsplit(url) for _, url, _ in rows if url]
    sites = [site for site, _ in Counter(link.hostname for link in links).most_common()]
    folder = next(link.path.split("/")[1] for link in links if link.hostname == sites[0] and link.path[1:])
    day = time.strftime("%Y-%m-%d", time.gmtime(rows[len(rows) // 2][2]))
    shared = [
        *(f"by:{authors[place]}" for place in (-1, 0)),
        *(f"site:{sites[place]}" for place in (-1, len(sites) // 100, 0)),
        f"site:{sites[0]}/{folder}",
        *("points:500..", "points>5", "comments>50", f"date:{day}", f"date:{day[:4]}", "is:unread"),
    ]
    return {
        "stories": [*shared, "title:linux", "type:ask"],
        "comments": [*shared, "thread:linux", 'thread:"who is hiring"', "is:toplevel"],
    }


def run(archive: Archive, queries: list[str]) -> None:
    keystrokes = keystrokes_of(queries)
    for scope, conditions in filters_of(archive).items():
        order = "popular" if scope == "stories" else "recent"
        print(f"Keystrokes in the {scope} of {archive.path.name}: ms at p50, p95 and p99")
        for each in [order, "oldest", "relevance", "recent" if scope == "stories" else "popular", "comments"]:
            show(f"no filter, {each}", type_all(archive, keystrokes, scope, each).times)
        for condition in conditions:
            times = type_all(archive, [f"{condition} {typed}" for typed in keystrokes], scope, order).times
            target(f"p99 with {condition}, ms", percentile(times, 0.99), at_most=50)
        for word in COUNTED_WORDS:
            compare_counts(archive, scope, word, conditions)


def compare_counts(archive: Archive, scope: str, word: str, conditions: list[str]) -> None:
    queries = [word, *(f"{word} {condition}" for condition in conditions)]
    commands = [archive.command("search", "--count", "--in", scope, query) for query in queries]
    plain, *filtered = median_times(commands, rounds=3)
    print(f"The count of {scope} with '{word}': {plain:,.0f} ms, start-up included")
    for condition, taken in zip(conditions, filtered):
        target(f"with {condition}, {taken:,.0f} ms, over that without", taken / plain, at_most=5)
