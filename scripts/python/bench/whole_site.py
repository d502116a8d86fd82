"""A sync of the whole site from a dump on loopback, beside that of a tenth, and what is slow at that size."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from standin.dump import Copies, publish

from . import filters
from .common import Archive, environment, note, percentile, stand_in, target
from .corpus import Corpus, write_items
from .loose import finished
from .search import show, type_lines

COPIES = 10
# Of a thousand ids, the dump lacks so many.
HOLES = 2
# Algolia knows only the newest items.
INDEXED_ITEMS = 60_000


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *values: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(QuietFiles, directory=str(folder))
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def synced(binary: str, corpus: Corpus, count: int) -> tuple[Archive, float]:
    """An archive of so many copies of the corpus, and the seconds that its sync took."""
    archive = Archive(binary, corpus.derived(f".times-{count}.db"))
    record, dump = corpus.derived(f".times-{count}.db.json"), corpus.derived(f".times-{count}-dump")
    if not record.exists():
        archive.delete()
        copies = Copies(corpus.path, count)
        if not (dump / "stats.csv").exists():
            note(f"publishing {copies.highest:,} items")
            publish(corpus.path, dump, os.environ["DUCKDB"], shifts=copies.shifts, holes=HOLES)
        ids = range(max(1, copies.highest - INDEXED_ITEMS), copies.highest + 1)
        newest = write_items(corpus.derived(".newest.jsonl"), map(copies.item, ids))
        note(f"syncing {copies.highest:,} items")
        with serving(dump) as url, stand_in(newest, "--older", str(corpus.path), str(count)) as server:
            seconds, peak = archive.run(
                "sync", "--all", variables={**server.variables, "HNARCHIVE_DUMP_URL": url}
            )
            requests = server.change({})
        record.write_text(json.dumps({"seconds": seconds, "peak": peak, **requests, "log": None}))
    figures = json.loads(record.read_text())
    status = json.loads(subprocess.check_output(archive.command("status", "--json"), env=environment()))
    print(f"sync --all of {status['items']:,} items: {figures['seconds']:,.0f} s,", end=" ")
    print(f"{status['bytes'] / 1e9:.1f} GB, {figures['firebase']:,} Firebase", end=" ")
    print(f"and {figures.get('algolia', 0):,} Algolia requests")
    target("ids not stored", status["missing"], at_most=0)
    print(f"  peak memory: {figures['peak']:,.0f} MB")
    return archive, float(figures["seconds"])


def ranked_times(archive: Archive, queries: list[str]) -> list[float]:
    flags = ("--loose", "--in=comments", "--limit=20", "--quiet")
    return [type_lines(archive, finished(queries), *flags) for _ in range(2)][1].times


def answer_times(archive: Archive, questions: list[str]) -> list[float]:
    """Each is a process of its own. The second round counts."""
    rounds = [1000 * archive.run("answers", "--quiet", "--", question)[0] for question in questions * 2]
    return rounds[len(questions) :]


def run(binary: str, corpus: Corpus, typed: list[str], queries: list[str], questions: list[str]) -> None:
    (tenth, tenths_seconds), (whole, seconds) = (synced(binary, corpus, count) for count in (1, COPIES))
    target("the whole run over a tenth", seconds / tenths_seconds, at_most=12)
    print("Ranked comments and answers: ms at p50, p95 and p99")
    for name, measure, lines in [("ranked", ranked_times, queries), ("answers", answer_times, questions)]:
        small, large = measure(tenth, lines), measure(whole, lines)
        show(f"{name}, a tenth", small)
        show(f"{name}, the whole", large)
        target("p95 over that of a tenth", percentile(large, 0.95) / percentile(small, 0.95), at_most=4)
    filters.run(whole, typed)
    verifying, peak = whole.run("verify")
    print(f"verify: {verifying:,.0f} s, {peak:,.0f} MB")
    target("its time over the sync's", verifying / seconds, at_most=1)
