"""Backup, sync, prune and verify in an archive that is already there, beside a plain copy of its file."""

from __future__ import annotations

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from .common import Archive, stand_in
from .corpus import write_items

# About three days of the site, and a quarter of an hour.
RECENT_ITEMS, NEW_ITEMS, INTERVAL = 40_000, 135, 900


def run(archive: Archive, work: Path) -> None:
    """Whatever writes is done in the backup, so `work` needs room for one copy."""
    copy = Archive(archive.binary, work / "upkeep.db")
    copy.delete()
    start = time.perf_counter()
    shutil.copyfile(archive.path, copy.path)
    copying = time.perf_counter() - start
    copy.delete()
    print(f"Upkeep of {archive.path.name}, {archive.path.stat().st_size / 1e9:.1f} GB", end=": ")
    print(f"seconds, those over the {copying:,.1f} of a plain copy, and peak MB")

    def show(name: str, figures: tuple[float, float]) -> None:
        seconds, peak = figures
        print(f"  {name:<44}{seconds:>10,.2f}{seconds / copying:>10,.2f}{peak:>10,.0f}", flush=True)

    show("status", archive.run("status"))
    show("prune --before 2010 --dry-run", archive.run("prune", "--before=2010", "--dry-run"))
    show("backup", archive.run("backup", str(copy.path)))
    first, later = sync_twice(copy, work)
    show("a first sync", first)
    show(f"a sync of {NEW_ITEMS} new items", later)
    copy.delete()
    show("verify", archive.run("verify"))


def recent_items(archive: Archive) -> list[dict[str, Any]]:
    with closing(sqlite3.connect(f"file:{archive.path}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        rows = database.execute(
            "SELECT id, type, by, time, title, url, text, score, descendants, parent FROM items "
            "ORDER BY id DESC LIMIT ?",
            (RECENT_ITEMS,),
        ).fetchall()
    return [{name: value for name, value in dict(row).items() if value is not None} for row in rows[::-1]]


def sync_twice(archive: Archive, work: Path) -> list[tuple[float, float]]:
    """The stand-in has the archive's newest items, and by the second sync some more."""
    items = recent_items(archive)
    newest_time = items[-1]["time"]
    new_items = [
        {**item, "id": item["id"] + NEW_ITEMS, "time": newest_time + INTERVAL} for item in items[-NEW_ITEMS:]
    ]
    figures = []
    with stand_in(write_items(work / "upkeep.jsonl", iter(items + new_items))) as server:
        for now in (newest_time, newest_time + INTERVAL):
            server.change({"now": now})
            variables = {**server.variables, "HNARCHIVE_NOW": str(now)}
            figures.append(archive.run("sync", "--quiet", variables=variables))
    return figures
