"""How fast items get in, from a file and from the network, and how fast a day comes out."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from pathlib import Path

from .baselines import StockFTS5
from .common import Archive, environment, note, stand_in, target
from .corpus import Corpus, invent, write_items

LATENCY, CONCURRENCY, REMOVED = 0.05, 64, 0.08
SITE_ITEMS, DEFAULT_ALGOLIA_RATE = 50_000_000, 9000


def run_import(binary: str, corpus: Corpus) -> None:
    figures = []
    for part in (corpus.newest_tenth(), corpus):
        archive, source = Archive(binary, part.derived(".db")), part.newest_first()
        archive.delete()
        note(f"importing {part.path.name}")
        figures.append(archive.run("import", str(source)))
    (_, small_peak), (seconds, peak) = figures
    stock = StockFTS5(corpus).build()
    print(f"Import of {corpus.path.name}, newest first: {seconds:.0f} s; stock FTS5: {stock:.0f} s")
    target("our time over stock FTS5's", seconds / stock, at_most=1.5)
    target("peak memory, MB", peak, at_most=500)
    target("peak memory over that for a tenth", peak / small_peak, at_most=1.5)


def run_sync(binary: str, work: Path, count: int) -> None:
    note(f"inventing {count:,} items")
    items = write_items(work / "sync.jsonl", invent(count, removed=REMOVED))
    archive = Archive(binary, work / "sync.db")
    archive.delete()
    with stand_in(items) as server:
        server.change({"latency": LATENCY})
        seconds, _ = archive.run(
            "sync", "--all", "--quiet", f"--concurrency={CONCURRENCY}", variables=server.variables
        )
        requests = server.change({})
    stored = json.loads(subprocess.check_output(archive.command("status", "--json"), env=environment()))[
        "items"
    ]
    ceiling = CONCURRENCY / LATENCY
    print(f"sync --all of {count:,} items at {LATENCY * 1000:.0f} ms of latency:", end=" ")
    print(f"{seconds:.1f} s, {count / seconds:,.0f} a second,")
    print(f"  {requests['firebase']:,} Firebase and {requests['algolia']:,} Algolia requests")
    target("items not stored", count - stored, at_most=0)
    target(
        f"our rate over one request an item ({ceiling:,.0f} a second)", count / seconds / ceiling, at_least=6
    )
    hours = SITE_ITEMS / count * max(seconds / 3600, requests["algolia"] / DEFAULT_ALGOLIA_RATE)
    print(f"  projected for {SITE_ITEMS:,} items at the default algolia_rate: {hours:.1f} hours;", end=" ")
    print(f"at one request an item: {SITE_ITEMS / ceiling / 3600:.1f} hours")


def day_words(archive: Archive) -> list[str]:
    newest = subprocess.check_output(
        archive.command("day", "--json", "--limit=1"), env=environment(), stderr=subprocess.DEVNULL
    )
    return ["day", json.loads(newest)["day"], "--min-points=300"]


def median_times(commands: list[list[str]], rounds: int = 300) -> list[float]:
    """In milliseconds. The commands take turns, so that a busy moment falls on all of them."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times):
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True, env=environment())
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken) for taken in times]


def run_day(archive: Archive) -> None:
    ours, baseline = median_times(
        [archive.command(*day_words(archive)), ["sqlite3", str(archive.path), "select 1"]]
    )
    print(f"day DATE --min-points 300: {ours:.1f} ms; sqlite3 FILE 'select 1': {baseline:.1f} ms")
    target("our time over sqlite3's", ours / baseline, at_most=3)
