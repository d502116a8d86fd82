"""Measures hnarchive beside baselines. It needs Linux, for its memory figures."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from . import (
    bookmarks,
    books,
    crowding,
    discussions,
    earlier,
    filters,
    loading,
    loose,
    meaning,
    reader,
    research,
    search,
    serving,
    upkeep,
    whole_site,
)
from .common import ROOT, Archive
from .corpus import Corpus, invent, write_items

PARTS = [
    "import",
    "search",
    "loose",
    "recall",
    "comments",
    "research",
    "reader",
    "day",
    "sync",
    "bookmarks",
    "books",
    "serve",
    "crowd",
]
# These take long, and run only when they are named.
SLOW_PARTS = ["meaning", "site"]
ARCHIVE_PARTS = ["filters", "upkeep"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "corpus", nargs="?", type=Path, help="JSON Lines in id order (default: 100,000 invented items)"
    )
    parser.add_argument(
        "--only",
        action="append",
        choices=PARTS + SLOW_PARTS + ARCHIVE_PARTS,
        help="run only this part; can be repeated",
    )
    parser.add_argument(
        "--queries", type=Path, default=ROOT / "Fixtures/queries.txt", help="one query a line"
    )
    parser.add_argument("--work", type=Path, help="keep archives and indexes in this folder, and reuse them")
    parser.add_argument("--stock-step", type=int, default=6, help="give stock FTS5 every Nth keystroke (6)")
    parser.add_argument(
        "--sync-items", type=int, default=300_000, help="the size of the site to sync (300,000)"
    )
    parser.add_argument(
        "--beside", metavar="REVISION", help="compare import, searches and day with a git revision"
    )
    parser.add_argument(
        "--known-items",
        type=Path,
        help="for 'recall', 'loose' and 'meaning': a TSV of kind, query, ids to find, ids to pass over",
    )
    parser.add_argument(
        "--known-comments", type=Path, help="for 'recall' and 'comments': the same, of comments"
    )
    parser.add_argument("--questions", type=Path, help="for 'recall': a TSV of question, graded comments")
    parser.add_argument(
        "--archive",
        type=Path,
        help="take it as it is: for filters, upkeep, serve, crowd and meaning, or with a corpus for loose",
    )
    parser.add_argument("--binary", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    parts = options.only or ([] if options.beside else ARCHIVE_PARTS if options.archive else PARTS)
    queries = [line for line in options.queries.read_text().splitlines() if line.strip()]
    known_items = loose.read_known_items(options.known_items) if options.known_items else []
    known_comments = loose.read_known_items(options.known_comments) if options.known_comments else []
    questions = discussions.read_questions(options.questions) if options.questions else []
    if "recall" in (options.only or []) and not (known_items or known_comments or questions):
        parser.error("'recall' needs --known-items, --known-comments or --questions")
    given = Archive(options.binary, options.archive) if options.archive else None
    if not given and {*parts} & {*ARCHIVE_PARTS}:
        parser.error("'filters' and 'upkeep' need --archive")

    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        if given and "filters" in parts:
            filters.run(given, queries)
        if given and "upkeep" in parts:
            upkeep.run(given, work)
        if given and "serve" in parts:
            serving.run(given, work, queries)
        if given and "crowd" in parts:
            crowding.run(given)
        some = [case.query for case in known_items[:: max(1, len(known_items) // 200)]] or queries
        if given and "meaning" in parts:
            meaning.run_speed(given, work, some)
        if given and not options.corpus:
            return
        corpus = Corpus(options.corpus or write_items(work / "invented.jsonl", invent(100_000)), work)
        if options.beside:
            earlier.run(options.binary, options.beside, corpus, queries, some)
        if "import" in parts:
            loading.run_import(options.binary, corpus)
        if "search" in parts:
            search.run(options.binary, corpus, queries, options.stock_step)
        if "loose" in parts:
            loose.run_speed(given or search.load(options.binary, corpus), corpus, some)
        if "recall" in parts and known_items:
            loose.run_recall(search.load(options.binary, corpus), corpus, known_items)
        if "recall" in parts and known_comments:
            loose.run_recall(search.load(options.binary, corpus), corpus, known_comments, "comments")
        if "recall" in parts and questions:
            discussions.run_answers(search.load(options.binary, corpus), corpus, questions)
        if "comments" in parts:
            remembered = [case.query for case in known_comments] or queries
            discussions.run_speed(given or search.load(options.binary, corpus), corpus, remembered)
        if "site" in parts:
            remembered = [case.query for case in known_comments] or queries
            asked = [each.text for each in questions] or queries
            whole_site.run(options.binary, corpus, queries, remembered, asked)
        if "meaning" in parts:
            meaning.run_rate(options.binary, corpus)
        if "meaning" in parts and known_items:
            meaning.run_recall(search.load(options.binary, corpus), known_items)
        if "research" in parts:
            research.run(search.load(options.binary, corpus), corpus, queries)
        if "reader" in parts:
            reader.run(search.load(options.binary, corpus), queries)
        if "day" in parts:
            loading.run_day(search.load(options.binary, corpus))
        if "sync" in parts:
            loading.run_sync(options.binary, work, options.sync_items)
        if "bookmarks" in parts:
            bookmarks.run(options.binary, work)
        if "books" in parts:
            books.run(options.binary, corpus, work)
        if "serve" in parts and not given:
            serving.run(search.load(options.binary, corpus), work, queries)
        if "crowd" in parts and not given:
            crowding.run(search.load(options.binary, corpus))


main()
