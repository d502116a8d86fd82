"""Trends, top lists and watches, in a corpus with comments."""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from .common import Archive, environment, note, target
from .corpus import Corpus, write_items
from .loading import median_times

TREND_WORDS = ["rust", "people"]
TOP_MATCHES, WATCH_COUNT, MEMORY_LIMIT = 100_000, 100, 150


def run(archive: Archive, corpus: Corpus, queries: list[str]) -> None:
    words = sorted({word for query in queries for word in query.split() if word.isalpha()})
    run_trends(archive, corpus)
    run_top(archive, words)
    run_watches(archive, corpus, [*queries, *words][:WATCH_COUNT])


def rows_of(archive: Archive, *words: str) -> list[dict[str, Any]]:
    output = subprocess.run(
        archive.command(*words, "--json"), env=environment(), capture_output=True, check=True
    ).stdout
    return [json.loads(line) for line in output.splitlines()]


def parquet_copy(corpus: Corpus) -> Path:
    path = corpus.derived(".parquet")
    if not path.exists():
        note(f"copying {corpus.path.name} to Parquet")
        columns = {"type": "TEXT", "time": "BIGINT", "text": "TEXT", "dead": "BOOLEAN"}
        duckdb.sql("FROM read_json($1, columns = $2)", params=[str(corpus.path), columns]).write_parquet(
            str(path)
        )
    return path


def duckdb_trend(parquet: Path, word: str) -> tuple[float, int]:
    """The median milliseconds, without start-up, and the number of matches."""
    question = """
        SELECT date_trunc('month', make_timestamp(time * 1000000)), count(*) FROM read_parquet($1)
        WHERE type = 'comment' AND dead IS NOT TRUE AND regexp_matches(text, $2) GROUP BY ALL
    """
    times = []
    for _ in range(3):
        start = time.perf_counter()
        months = duckdb.execute(question, [str(parquet), rf"(?i)\b{word}\b"]).fetchall()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times), sum(count for _, count in months)


def run_trends(archive: Archive, corpus: Corpus) -> None:
    parquet = parquet_copy(corpus)
    for word in TREND_WORDS:
        trend = ["trend", word, "--in=comments", "--by=month"]
        count = ["search", word, "--in=comments", "--count"]
        rows_time, chart_time, count_time = median_times(
            [archive.command(*each) for each in ([*trend, "--json"], trend, count)], rounds=15
        )
        matches = sum(row["count"] for row in rows_of(archive, *trend))
        duckdb_time, duckdb_matches = duckdb_trend(parquet, word)
        print(f"A monthly trend of '{word}' in {matches:,} comments: {rows_time:,.0f} ms;", end=" ")
        print(f"as a chart with its peak: {chart_time:,.0f} ms; --count: {count_time:,.0f} ms;", end=" ")
        print(f"DuckDB, which finds {duckdb_matches:,}: {duckdb_time:,.0f} ms")
        target("the chart's time over that of --count", chart_time / count_time, at_most=2)
        target("DuckDB's time over the chart's", duckdb_time / chart_time, at_least=10)
        target("peak memory, MB", archive.run(*trend)[1], at_most=MEMORY_LIMIT)


def run_top(archive: Archive, words: list[str]) -> None:
    counts = {
        word: rows_of(archive, "search", word, "--in=comments", "--count")[0]["count"] for word in words
    }
    common = [word for word in words if counts[word] >= TOP_MATCHES]
    word = min(common, key=counts.__getitem__) if common else max(words, key=counts.__getitem__)
    print(f"Top lists among the {counts[word]:,} comments with '{word}'")
    for subject in ("authors", "sites", "links"):
        seconds, peak = archive.run("top", subject, word, "--in=comments")
        target(f"{subject}, seconds", seconds, at_most=2)
        target(f"{subject}, peak memory, MB", peak, at_most=MEMORY_LIMIT)


def next_day(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """The corpus's last 13,000 items again, with later ids and times."""
    lines = subprocess.check_output(["tail", "-n", "13000", corpus.path]).splitlines()
    for item in map(json.loads, lines):
        moved = {name: item[name] + len(lines) for name in ("id", "parent") if name in item}
        yield {**item, **moved, "time": item.get("time", 0) + 86400, "kids": []}


def run_watches(original: Archive, corpus: Corpus, queries: list[str]) -> None:
    archive = Archive(original.binary, corpus.derived("-watched.db"))
    archive.delete()
    shutil.copyfile(original.path, archive.path)
    for number, query in enumerate(queries):
        archive.run("watch", "add", f"watch{number}", query, "--in=all" if number % 2 else "--in=stories")
    archive.run("import", str(write_items(corpus.derived(".next-day.jsonl"), next_day(corpus))))
    matches = len(rows_of(archive, "watch", "check", "--peek"))
    seconds, peak = archive.run("watch", "check")
    print(f"{len(queries)} watches, half of them with comments, report {matches:,} matches in a day's items")
    target("seconds", seconds, at_most=1)
    target("peak memory, MB", peak, at_most=MEMORY_LIMIT)
    archive.delete()
