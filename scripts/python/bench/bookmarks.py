"""Whether the time to import and export bookmarks grows in step with their number."""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

from .common import Archive, environment, target
from .corpus import invent, write_items

COUNT = 100_000


def seconds(archive: Archive, *words: str) -> float:
    start = time.perf_counter()
    subprocess.run(archive.command(*words), capture_output=True, check=True, env=environment())
    return time.perf_counter() - start


def run(binary: str, work: Path) -> None:
    source, copy = Archive(binary, work / "bookmarks.db"), Archive(binary, work / "bookmarks-copy.db")
    source.delete()
    source.run("import", str(write_items(work / "bookmarked.jsonl", invent(COUNT))))
    times: dict[str, list[float]] = {}
    listings = []
    for count in (COUNT // 10, COUNT):
        marks = ({"id": id, "tags": ["one", "two"], "note": f"Note {id}"} for id in range(1, count + 1))
        source.run("bookmarks", "import", str(write_items(work / "marks.jsonl", marks)))
        listings.append(min(seconds(source, "bookmarks", "--limit", "10") for _ in range(5)))
        for form in ("json", "jsonl", "csv", "markdown", "html", "ids"):
            copy.delete()
            file = str(work / "exported")
            exported = seconds(source, "bookmarks", "export", "--format", form, "--output", file)
            times.setdefault(f"export as {form}", []).append(exported)
            times.setdefault(f"import of {form}", []).append(seconds(copy, "bookmarks", "import", file))
    print(f"{COUNT:,} bookmarks beside a tenth of them")
    for name, (few, many) in times.items():
        target(f"{name}, {many:.1f} s, over ten times a tenth's", many / few / 10, at_most=1.5)
    target(
        f"listing ten, {listings[1] * 1000:.0f} ms, over a tenth's", listings[1] / listings[0], at_most=1.5
    )
