"""How soon the reader's screen answers a key, through a pseudo-terminal of 80 by 24."""

from __future__ import annotations

import fcntl
import os
import select
import sqlite3
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .common import Archive, environment, percentile, target
from .search import keystrokes_of, show, type_all

# Longer than the reader waits for an answer before it draws without one.
SILENCE = 0.07


@contextmanager
def terminal(archive: Archive, *words: str) -> Iterator[int]:
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    variables = environment({"TERM": "xterm-256color", "LANG": "C.UTF-8"})
    with subprocess.Popen(archive.command(*words), stdin=theirs, stdout=theirs, env=variables) as child:
        try:
            yield ours
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)


def settle(screen: int, start: float) -> float:
    """Milliseconds from `start` to the last byte of the finished screen."""
    last, patience = start, 10.0
    while select.select([screen], [], [], patience)[0]:
        chunk = os.read(screen, 1 << 16)
        last = time.perf_counter()
        # The screen is not finished while it is only being set up, or says that it is searching.
        is_unfinished = b"Searching.." in chunk or b"\x1b[?2004h" in chunk[-16:]
        patience = 0.9 if is_unfinished else SILENCE
    return (last - start) * 1000


def run(archive: Archive, queries: list[str]) -> None:
    own = type_all(archive, keystrokes_of(queries), "stories", "popular").times
    times = []
    with terminal(archive, "search", "-i") as screen:
        settle(screen, 0)
        for key in "\x15".join(queries):
            start = time.perf_counter()
            os.write(screen, key.encode())
            taken = settle(screen, start)
            if key != "\x15":
                times.append(taken)
    print(f"The reader on {archive.path.name}: {len(times)} keystrokes, ms at p50, p95 and p99")
    show("search --stdin", own)
    show("key to screen", times)
    target("its p95 less the query's, ms", percentile(times, 0.95) - percentile(own, 0.95), at_most=10)

    sql = "SELECT story, count(*) FROM comments WHERE story GROUP BY story ORDER BY 2 DESC LIMIT 1"
    if largest := sqlite3.connect(archive.path).execute(sql).fetchone():
        open_thread(archive, *largest)


def open_thread(archive: Archive, story: int, comments: int) -> None:
    opened, printed = [], []
    for _ in range(9):
        start = time.perf_counter()
        with terminal(archive, "browse", str(story)) as screen:
            opened.append(settle(screen, start))
        start = time.perf_counter()
        subprocess.run(
            archive.command("show", str(story)), capture_output=True, env=environment(), check=True
        )
        printed.append((time.perf_counter() - start) * 1000)
    print(f"Thread {story}, of {comments:,} comments: show takes {statistics.median(printed):.0f} ms")
    target("from starting the reader to its first screen, ms", statistics.median(opened), at_most=100)
