"""Loose search: how often it finds a known item, and how long it takes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from . import loose_baselines
from .common import Archive, percentile, target
from .corpus import Corpus
from .search import show, type_lines

TOP = 10
LEAST_RECALL = {"resub": 0.60, "slug": 0.62, "described": 0.33, "discussed": 0.86, "comment": 0.83}
LEAST_OTHER_RECALL = 0.97


@dataclass(frozen=True)
class KnownItem:
    kind: str
    query: str
    targets: frozenset[int]
    excluded: frozenset[int]

    def is_found(self, ids: list[int]) -> bool:
        return not self.targets.isdisjoint([id for id in ids if id not in self.excluded][:TOP])


def read_known_items(path: Path) -> list[KnownItem]:
    """After a header, each line has a kind, a query, the ids to find and the ids to pass over."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n")[1:] if line]
    return [
        KnownItem(kind, query, frozenset(map(int, targets.split())), frozenset(map(int, excluded.split())))
        for kind, query, targets, excluded in rows
    ]


def finished(queries: list[str]) -> list[str]:
    """The space tells `--stdin` that the last word does not go on."""
    return [query + " " for query in queries]


def run_recall(archive: Archive, corpus: Corpus, cases: list[KnownItem], scope: str = "stories") -> None:
    queries = [case.query for case in cases]
    limit = TOP + max(len(case.excluded) for case in cases)
    ours = type_lines(archive, finished(queries), "--loose", f"--in={scope}", f"--limit={limit}").hits
    baselines = loose_baselines.both(corpus, scope)
    answers = {engine.name: [engine.search(query)[1] for query in queries] for engine in baselines}
    recalls = {name: recall_by_kind(cases, hits) for name, hits in {**answers, "hnarchive": ours}.items()}
    print(f"Known {scope} among the first {TOP} hits, in {corpus.path.name}")
    print(f"  {'':<12}" + "".join(f"{kind:>11}" for kind in recalls["hnarchive"]))
    for name, by_kind in recalls.items():
        print(f"  {name:<12}" + "".join(f"{recall:>11.2f}" for recall in by_kind.values()))
    for kind, recall in recalls["hnarchive"].items():
        target(f"recall on {kind}", recall, at_least=LEAST_RECALL.get(kind, LEAST_OTHER_RECALL))


def recall_by_kind(cases: list[KnownItem], answers: list[list[int]]) -> dict[str, float]:
    found: defaultdict[str, list[bool]] = defaultdict(list)
    for case, ids in zip(cases, answers):
        found[case.kind].append(case.is_found(ids))
    return {kind: sum(each) / len(each) for kind, each in found.items()}


def run_speed(archive: Archive, corpus: Corpus, queries: list[str]) -> None:
    """Each engine answers the queries twice, and the second time counts. Ours is a new process each time."""
    engines = loose_baselines.both(corpus)
    stock, fuzzy = ([engine.search(query)[0] for query in queries * 2][len(queries) :] for engine in engines)
    ours = [type_lines(archive, finished(queries), "--loose", "--limit=20").times for _ in range(2)][1]
    print(f"Loose search in {corpus.path.name}: {len(queries)} queries, ms at p50, p95 and p99")
    show("stock FTS5: OR, stems, BM25", stock)
    show("Tantivy: stems, fuzzy terms", fuzzy)
    show("hnarchive", ours)
    target("our p95 over stock FTS5's", percentile(ours, 0.95) / percentile(stock, 0.95), at_most=0.1)
    target("our p95 over Tantivy's", percentile(ours, 0.95) / percentile(fuzzy, 0.95), at_most=1)
