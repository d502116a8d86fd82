"""A JSON Lines corpus, and the files that the benchmarks derive from it."""

from __future__ import annotations

import html
import json
import random
import re
import sqlite3
import subprocess
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from .common import ROOT, note

TERM = re.compile(r"\b[a-z](?:\+\+|#(?![a-z]))|\b[a-z]{1,2}&[a-z]{1,2}\b|[^\W_]+")


def fold(text: str) -> str:
    """The documented folding, written again here so that the baselines can judge hnarchive's results."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).replace("\u2019", "'")
    return " ".join(TERM.findall(text.lower().replace("n't", "nt")))


def host(item: dict[str, Any]) -> str:
    found = re.match(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?#]+)", item.get("url", "").lower())
    return found[1] if found else ""


def plain_text(item: dict[str, Any]) -> str:
    if item.get("type") == "comment":
        return html.unescape(re.sub(r"</?(?:p|i|a|pre|code)\b[^>]*>", " ", item.get("text", "")))
    return html.unescape(str(item.get("title", ""))) + " " + host(item).rsplit(".", 1)[0]


def invent(count: int, removed: float = 0) -> Iterator[dict[str, Any]]:
    """A site with 13,000 items a day, whose words are the benchmark's queries among invented ones."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucmpgw", k=rng.randint(2, 9))) for _ in range(30000)]
    for word in sorted(set((ROOT / "Fixtures/queries.txt").read_text().split())):
        words.insert(rng.randrange(1000), word)
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for id in range(1, count + 1):
        item = {
            "id": id,
            "by": rng.choices(words, cum_weights=weights)[0],
            "time": 1700000000 + id * 86400 // 13000,
        }
        if id == 1 or rng.random() < 0.11:
            site, *title = rng.choices(words, cum_weights=weights, k=rng.randint(5, 12))
            item |= {"type": "story", "title": " ".join(title), "url": f"https://{site}.example/{id}"}
            item |= {"score": int(rng.paretovariate(0.7)) % 5000, "descendants": 0}
        else:
            text = " ".join(rng.choices(words, cum_weights=weights, k=5 + int(rng.expovariate(1 / 50))))
            item |= {"type": "comment", "parent": rng.randint(max(1, id - 500), id - 1), "text": text}
        yield {**item, "dead": True} if rng.random() < removed else item


def write_items(path: Path, items: Iterator[dict[str, Any]]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)
    return path


class Corpus:
    """Takes a file in id order. What is derived from it is kept in `work`, and used again if it is there."""

    def __init__(self, path: Path, work: Path) -> None:
        self.path, self.work = path, work

    def derived(self, ending: str) -> Path:
        return self.work / (self.path.stem + ending)

    def newest_first(self) -> Path:
        reversed_path = self.derived(".reversed.jsonl")
        if not reversed_path.exists():
            with reversed_path.open("wb") as file:
                subprocess.run(["tac", self.path], stdout=file, check=True)
        return reversed_path

    def newest_tenth(self) -> Corpus:
        tenth = self.derived("-tenth.jsonl")
        if not tenth.exists():
            with self.path.open("rb") as lines, tenth.open("wb") as file:
                count = sum(1 for _ in lines) // 10
                subprocess.run(["tail", "-n", str(count), self.path], stdout=file, check=True)
        return Corpus(tenth, self.work)

    def texts(self) -> sqlite3.Connection:
        """The live items' plain text. One story in a hundred has a `raised` score, to set later."""
        path = self.derived(".texts.db")
        database = sqlite3.connect(path)
        if not database.execute("SELECT 1 FROM sqlite_schema WHERE name = 'texts'").fetchone():
            note(f"extracting the text of {self.path.name}")
            with database, self.path.open(encoding="utf-8") as lines:
                database.execute("BEGIN")
                database.execute(
                    "CREATE TABLE texts (id INTEGER PRIMARY KEY, scope, score, raised, by, site, time, text)"
                )
                database.executemany(
                    "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self.rows(map(json.loads, lines))
                )
        return database

    @staticmethod
    def rows(items: Iterator[dict[str, Any]]) -> Iterator[tuple[object, ...]]:
        rng = random.Random(2)
        for item in items:
            if item.get("dead") or item.get("deleted"):
                continue
            scope, score = "comments" if item.get("type") == "comment" else "stories", item.get("score", 0)
            raised = (
                score + int(rng.paretovariate(0.8)) % 3000
                if scope == "stories" and rng.random() < 0.01
                else None
            )
            yield (
                item["id"],
                scope,
                score,
                raised,
                item.get("by"),
                host(item),
                item.get("time"),
                plain_text(item),
            )
