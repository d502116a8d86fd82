"""Types queries letter by letter through `search --stdin`."""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import time
from collections import Counter
from dataclasses import dataclass, field

from .baselines import StockFTS5, Tantivy
from .common import Archive, environment, memory, note, percentile, target
from .corpus import Corpus, write_items

ROUNDS = 3


@dataclass
class Typing:
    times: list[float] = field(default_factory=list)
    hits: list[list[int]] = field(default_factory=list)
    heap: float = 0


def load(binary: str, corpus: Corpus, label: str = "") -> Archive:
    """An archive loaded newest first, and then used: scores changed, bookmarks made and items read."""
    archive = Archive(binary, corpus.derived(f"{label}.db"))
    if not archive.path.exists():
        note(f"importing {corpus.path.name}")
        archive.run("import", str(corpus.newest_first()))
    used = corpus.derived(f"{label}.db.used")
    if not used.exists():
        texts = corpus.texts()
        raised = texts.execute("SELECT id, raised FROM texts WHERE raised IS NOT NULL")
        archive.run(
            "import",
            str(write_items(corpus.derived(".scores.jsonl"), ({"id": i, "score": s} for i, s in raised))),
        )
        ids = [str(id) for (id,) in texts.execute("SELECT id FROM texts")]
        rng = random.Random(3)
        archive.run("bookmarks", "add", *rng.sample(ids, min(1000, len(ids) // 10)))
        read = rng.sample(ids, min(100_000, len(ids) // 4))
        for start in range(0, len(read), 20000):
            archive.run("mark", "read", *read[start : start + 20000])
        used.touch()
    return archive


def type_once(archive: Archive, keystrokes: list[str], scope: str, order: str) -> Typing:
    return type_lines(archive, keystrokes, "--quiet", "--limit", "20", "--in", scope, "--sort", order)


def type_lines(archive: Archive, keystrokes: list[str], *flags: str) -> Typing:
    command = archive.command("search", "--stdin", *flags)
    typing = Typing()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment()) as child:
        assert child.stdin and child.stdout
        # The first line only waits for the program to start.
        for typed in ["", *keystrokes]:
            start = time.perf_counter()
            child.stdin.write(typed.encode() + b"\n")
            child.stdin.flush()
            line = child.stdout.readline()
            typing.times.append((time.perf_counter() - start) * 1000)
            typing.hits.append([hit["id"] for hit in json.loads(line)["hits"]])
            typing.heap = max(typing.heap, memory(child.pid, "RssAnon"))
    return Typing(typing.times[1:], typing.hits[1:], typing.heap)


def type_all(archive: Archive, keystrokes: list[str], scope: str, order: str) -> Typing:
    """Each keystroke's median time. Every round is a new process, so only the kernel's cache is warm."""
    rounds = [type_once(archive, keystrokes, scope, order) for _ in range(ROUNDS)]
    times = [statistics.median(each) for each in zip(*(typing.times for typing in rounds))]
    return Typing(times, rounds[0].hits, max(typing.heap for typing in rounds))


def filters(corpus: Corpus, scope: str) -> list[str]:
    """A rare and a common value of each filter."""
    rows = corpus.texts().execute("SELECT scope, by, site, time FROM texts WHERE id % 23 = 0").fetchall()
    authors = Counter(by for kind, by, _, _ in rows if kind == scope).most_common()
    sites = Counter(site for _, _, site, _ in rows if site).most_common()
    day = time.strftime("%Y-%m-%d", time.gmtime(rows[len(rows) // 2][3]))
    return [
        *(f"by:{authors[place][0]}" for place in (-1, 0)),
        *(f"site:{sites[place][0]}" for place in (-1, 0)),
        *(
            "points>1000",
            "points>5",
            f"date:{day}",
            f"date:{day[:4]}",
            "is:bookmarked",
            "is:read",
            "is:unread",
        ),
    ]


def show(name: str, times: list[float]) -> None:
    print(
        f"  {name:<44}" + "".join(f"{percentile(times, share):>10,.1f}" for share in (0.5, 0.95, 0.99)),
        flush=True,
    )


def keystrokes_of(queries: list[str]) -> list[str]:
    return [query[:length] for query in queries for length in range(1, len(query) + 1)]


def run(binary: str, corpus: Corpus, queries: list[str], stock_step: int) -> None:
    has_comments = corpus.texts().execute("SELECT 1 FROM texts WHERE scope = 'comments'").fetchone()
    scope, orders = ("comments", ["recent"]) if has_comments else ("stories", ["popular", "recent"])
    keystrokes = keystrokes_of(queries)
    archive, tenth = load(binary, corpus), load(binary, corpus.newest_tenth())
    exact = Tantivy(corpus, scope)
    conditions = filters(corpus, scope)
    stock = StockFTS5(corpus).milliseconds(keystrokes[::stock_step], scope)

    print(
        f"Search in the {scope} of {corpus.path.name}: {len(keystrokes)} keystrokes, ms at p50, p95 and p99"
    )
    show(f"stock FTS5 by rank, {len(stock)} keystrokes", stock)
    heap, default_p99 = 0.0, 0.0
    for order in orders:
        rounds = [[exact.search(typed, order) for typed in keystrokes] for _ in range(ROUNDS)]
        tantivy = [statistics.median(time for time, _ in each) for each in zip(*rounds)]
        ours, small = type_all(archive, keystrokes, scope, order), type_all(tenth, keystrokes, scope, order)
        p95, p99 = percentile(ours.times, 0.95), percentile(ours.times, 0.99)
        heap, default_p99 = max(heap, ours.heap), default_p99 or p99
        show(f"Tantivy, {order}", tantivy)
        show(f"hnarchive, {order}", ours.times)
        show(f"hnarchive, {order}, a tenth of the corpus", small.times)
        target("stock FTS5's p95 over ours", percentile(stock, 0.95) / p95, at_least=100)
        target("our p99 over Tantivy's", p99 / percentile(tantivy, 0.99), at_most=0.5)
        target("p95 over that of a tenth", p95 / percentile(small.times, 0.95), at_most=3)
        pairs = [(found, wanted) for found, (_, wanted) in zip(ours.hits, rounds[0])]
        if scope == "stories":
            target(
                "keystrokes whose top 20 is not exact",
                sum(found != wanted for found, wanted in pairs),
                at_most=0,
            )
        else:
            overlaps = [len({*found} & {*wanted}) / len(wanted) for found, wanted in pairs if wanted]
            target("mean overlap with the exact top 20, %", 100 * statistics.mean(overlaps), at_least=90)
        for condition in conditions:
            filtered = type_all(archive, [f"{condition} {typed}" for typed in keystrokes], scope, order)
            slowest = percentile(filtered.times, 0.99)
            heap = max(heap, filtered.heap)
            target(f"p99 with {condition}, {slowest:.1f} ms, over that without", slowest / p99, at_most=3)
    relevant = type_all(archive, keystrokes, scope, "relevance")
    show("hnarchive, relevance", relevant.times)
    target("its p99 over the default order's", percentile(relevant.times, 0.99) / default_p99, at_most=5)
    target("heap while searching, MB", max(heap, relevant.heap), at_most=100)
    size = archive.path.stat().st_size
    if has_comments:
        target(
            f"the archive, {size / 1e6:,.0f} MB, over its JSON Lines",
            size / corpus.path.stat().st_size,
            at_most=1.6,
        )
    else:
        print(f"  the archive takes {size / 1e6:,.0f} MB")
