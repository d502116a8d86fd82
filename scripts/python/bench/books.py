"""A list with its threads as an EPUB and as one page, beside the same as Markdown."""

from __future__ import annotations

import json
import statistics
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from .common import Archive, note, target
from .corpus import Corpus, write_items

STORIES, COMMENTS_EACH, GROWTH, ROUNDS = 200, 250, 10, 3
FIRST_TIME = 1714521600
SAMPLED_LINES = 100_000


def threads(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """The comments have the corpus's texts. Each has three replies, until the thread is full."""
    with corpus.path.open() as lines:
        texts = cycle(
            [text for line in islice(lines, SAMPLED_LINES) if (text := json.loads(line).get("text"))]
        )
    for number in range(STORIES * GROWTH):
        story = 1 + number * (COMMENTS_EACH + 1)
        shared = {"by": "reader", "time": FIRST_TIME + number}
        yield {"id": story, "type": "story", "title": f"Story {number}", "score": number} | shared
        for place in range(1, COMMENTS_EACH + 1):
            parent = story + max(0, place - 20) // 3
            yield {"id": story + place, "type": "comment", "parent": parent, "text": next(texts)} | shared


def run(binary: str, corpus: Corpus, work: Path) -> None:
    note("making the threads of a book")
    archive = Archive(binary, work / "books.db")
    archive.delete()
    archive.run("import", str(write_items(work / "books.jsonl", threads(corpus))))

    def measure(ending: str, count: int) -> tuple[float, float]:
        book = work / f"book.{ending}"
        words = ("day", "2024", f"--limit={count}", "--with-comments", "--quiet", f"--output={book}")
        seconds, peaks = zip(*(archive.run(*words) for _ in range(ROUNDS)))
        figures = statistics.median(seconds), max(peaks)
        size = book.stat().st_size / 1e6
        print(f"{count:,} stories with {count * COMMENTS_EACH:,} comments as {ending}:", end=" ")
        print(f"{figures[0]:.2f} s, {figures[1]:.0f} MB of memory, a file of {size:.0f} MB")
        return figures

    markdown_seconds, _ = measure("md", STORIES)
    for ending in ("epub", "html"):
        seconds, peak = measure(ending, STORIES)
        target("its time over Markdown's", seconds / markdown_seconds, at_most=2)
        target("its peak memory, MB", peak, at_most=200)
        target(
            "its peak memory over the smaller one's", measure(ending, STORIES * GROWTH)[1] / peak, at_most=1.1
        )
    archive.delete()
