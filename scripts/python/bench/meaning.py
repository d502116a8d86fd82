"""Search by meaning: what it finds, how fast it embeds, and how fast it searches millions of vectors."""

from __future__ import annotations

import json
import sqlite3
import statistics
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import faiss
import numpy
import onnxruntime
from tokenizers import Tokenizer

from .common import ROOT, Archive, note, percentile, target
from .corpus import Corpus, write_items
from .loose import TOP, KnownItem, finished, recall_by_kind
from .search import show, type_lines

MODEL = ROOT / ".build/model"
TIMED_TITLES = 10000
SIGN_BYTES, CELL_BYTES, CELLS_PER_BLOCK = 48, 56, 72


def enable(archive: Archive, *flags: str) -> float:
    """Returns the seconds taken."""
    return archive.run("meaning", "enable", "--quiet", "--model-dir", str(MODEL), *flags)[0]


def run_recall(plain: Archive, cases: list[KnownItem]) -> None:
    limit = TOP + max(len(case.excluded) for case in cases)
    archives = {"loose alone": plain}
    for name, points in (("100 points", 100), ("every story", 0)):
        path = plain.path.with_suffix(f".meaning-{points}.db")
        archives[name] = Archive(plain.binary, path) if path.exists() else plain.copy(path)
        note(f"embedding: {name}")
        enable(archives[name], f"--min-points={points}")
    queries = finished([case.query for case in cases])
    typings = {
        name: type_lines(each, queries, "--loose", f"--limit={limit}") for name, each in archives.items()
    }
    recalls = {name: recall_by_kind(cases, typing.hits) for name, typing in typings.items()}
    print(f"Known stories among the first {TOP} hits, and ms a query at p95")
    print(f"  {'':<12}" + "".join(f"{kind:>11}" for kind in [*recalls["loose alone"], "ms"]))
    for name, by_kind in recalls.items():
        figures = "".join(f"{recall:>11.3f}" for recall in by_kind.values())
        print(f"  {name:<12}{figures}{percentile(typings[name].times, 0.95):>11.0f}")
    gains = {kind: recall - recalls["loose alone"][kind] for kind, recall in recalls["every story"].items()}
    mean_gain = statistics.mean(gains.pop(kind) for kind in ("resub", "slug", "described"))
    target("mean gain on resub, slug and described, %", 100 * mean_gain, at_least=8)
    target("largest loss on another kind, %", -100 * min(gains.values()), at_most=1)


def reference_rate(titles: list[str]) -> float:
    """On all cores, in batches of like lengths, which is ONNX Runtime at its best."""
    tokenizer = Tokenizer.from_file(str(MODEL / "tokenizer.json"))
    tokenizer.no_padding()
    session = onnxruntime.InferenceSession(MODEL / "model.onnx")
    start = time.perf_counter()
    texts = sorted((encoding.ids for encoding in tokenizer.encode_batch(titles)), key=len)
    for first in range(0, len(texts), 32):
        batch = texts[first : first + 32]
        ids = numpy.array([text + [0] * (len(batch[-1]) - len(text)) for text in batch])
        mask = (ids != 0).astype("int64")
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        (states * mask[:, :, None]).sum(axis=1)
    return len(titles) / (time.perf_counter() - start)


def run_rate(binary: str, corpus: Corpus) -> None:
    with corpus.path.open(encoding="utf-8") as lines:
        live = (item for item in map(json.loads, lines) if not item.get("dead") and not item.get("deleted"))
        stories = list(islice((item for item in live if item.get("title")), TIMED_TITLES))
    archive = Archive(binary, corpus.work / "titles-to-embed.db")
    archive.delete()
    archive.run("import", "--quiet", str(write_items(corpus.work / "titles-to-embed.jsonl", iter(stories))))
    ours = len(stories) / enable(archive, "--min-points=0")
    theirs = reference_rate([story["title"] for story in stories])
    print(f"Embedding {len(stories):,} titles, with all of `meaning enable`:", end=" ")
    print(f"{ours:,.0f} a second; ONNX Runtime {theirs:,.0f}")
    target("ONNX Runtime's rate over ours", theirs / ours, at_most=3)


def invent_vectors(archive: Archive) -> Any:
    """Gives each story a real vector with an eighth of its bits flipped: embedding would take hours."""
    rng = numpy.random.default_rng(1)
    with closing(sqlite3.connect(archive.path)) as database, database:
        blocks = b"".join(cells for (cells,) in database.execute("SELECT cells FROM meaning_block"))
        real = numpy.frombuffer(blocks, "uint8").reshape(-1, CELL_BYTES)[:, :SIGN_BYTES]
        waiting = database.execute("SELECT points, id FROM meaning_waiting ORDER BY points DESC, id DESC")
        points, ids = numpy.array(waiting.fetchall(), "<u8").T
        noise = [rng.integers(0, 256, (len(ids), SIGN_BYTES), "uint8") for _ in range(3)]
        cells: Any = numpy.zeros((len(ids), CELL_BYTES), "uint8")
        cells[:, :SIGN_BYTES] = real[rng.integers(0, len(real), len(ids))] ^ (noise[0] & noise[1] & noise[2])
        cells[:, SIGN_BYTES] = 11 * numpy.log1p(points)
        cells[:, SIGN_BYTES + 1 : SIGN_BYTES + 6] = ids.copy().view("uint8").reshape(-1, 8)[:, :5]
        (first,) = database.execute("SELECT max(block) + 1 FROM meaning_block").fetchone()
        starts = range(0, len(ids), CELLS_PER_BLOCK)
        database.executemany(
            "INSERT INTO meaning_block VALUES (?, ?)",
            (
                (first + start // CELLS_PER_BLOCK, cells[start : start + CELLS_PER_BLOCK].tobytes())
                for start in starts
            ),
        )
        places = ((int(ids[place]), first + int(place) // CELLS_PER_BLOCK) for place in numpy.argsort(ids))
        database.executemany("INSERT INTO meaning_place VALUES (?, ?)", places)
        database.execute("DELETE FROM meaning_waiting")
    return numpy.concatenate([real, cells[:, :SIGN_BYTES]])


def flat_index_times(signs: Any) -> list[float]:
    faiss.omp_set_num_threads(1)
    index = faiss.IndexBinaryFlat(8 * SIGN_BYTES)
    index.add(signs)
    times = []
    for place in range(0, 5000, 100):
        start = time.perf_counter()
        index.search(signs[place : place + 1], 300)
        times.append((time.perf_counter() - start) * 1000)
    return times


def run_speed(given: Archive, work: Path, queries: list[str]) -> None:
    def times(archive: Archive, lines: list[str]) -> list[float]:
        return type_lines(archive, finished(lines * 2), "--loose", "--limit=20").times[len(lines) :]

    note("copying the archive, and giving its stories vectors")
    archive = given.copy(work / "with-vectors.db")
    # No story has these words, so the time that more vectors add to such a query is the scan's.
    wordless = [f"zqx{number}vkj wqz{number}jxv" for number in range(50)]
    enable(archive, "--min-points=0", "--max-time=15s")
    few = statistics.median(times(archive, wordless))
    signs = invent_vectors(archive)
    enable(archive)
    scan = statistics.median(times(archive, wordless)) - few
    flat = statistics.median(flat_index_times(signs))
    alone, blended = times(given, queries), times(archive, queries)
    print(f"Loose search with {len(signs):,} vectors: {len(queries)} queries, ms at p50, p95 and p99")
    show("without meaning", alone)
    show("with meaning", blended)
    target("its p95, ms", percentile(blended, 0.95), at_most=max(100, 3 * percentile(alone, 0.95)))
    target(f"our scan, {scan:.0f} ms, over FAISS's flat binary index, {flat:.0f} ms", scan / flat, at_most=1)
    archive.delete()
