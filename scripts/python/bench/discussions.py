"""Ranked search in comments: how useful its answers to questions are, and how long it takes."""

from __future__ import annotations

import json
import math
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import loose_baselines
from .common import Archive, environment, percentile, target
from .corpus import Corpus
from .loose import TOP, finished
from .search import show, type_lines

# What a comment of each grade is worth: off the subject, only on it, of some use, and a good answer.
WORTHS = (0, 0, 1, 3)


@dataclass(frozen=True)
class Question:
    text: str
    grades: dict[int, int]

    def ndcg(self, ids: list[int]) -> float:
        """A comment without a grade counts as useless."""

        def discounted(grades: list[int]) -> float:
            return sum(WORTHS[grade] / math.log2(place + 2) for place, grade in enumerate(grades[:TOP]))

        ideal = discounted(sorted(self.grades.values(), reverse=True))
        return discounted([self.grades.get(id, 0) for id in ids]) / ideal


def read_questions(path: Path) -> list[Question]:
    """After a header, each line has a question, and its comments as ID:GRADE with spaces between."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    return [
        Question(text, {int(id): int(grade) for id, grade in (pair.split(":") for pair in pairs.split())})
        for text, pairs in rows
    ]


def answer_ids(archive: Archive, question: str) -> list[int]:
    command = archive.command(
        "answers", "--json", "--quiet", f"--limit={loose_baselines.DEPTH}", "--", question
    )
    return [json.loads(row)["id"] for row in subprocess.check_output(command, env=environment()).splitlines()]


def run_answers(archive: Archive, corpus: Corpus, questions: list[Question]) -> None:
    answers = {
        engine.name: [engine.search(question.text)[1] for question in questions]
        for engine in loose_baselines.both(corpus, "comments")
    }
    answers["hnarchive"] = [answer_ids(archive, question.text) for question in questions]
    print(f"Answers to {len(questions)} questions in {corpus.path.name}: nDCG@{TOP}, graded and strict")
    for name, lists in answers.items():
        pairs = list(zip(questions, lists))
        graded = statistics.mean(each.ndcg([id for id in ids if id in each.grades]) for each, ids in pairs)
        strict = statistics.mean(each.ndcg(ids) for each, ids in pairs)
        print(f"  {name:<12}{graded:>11.3f}{strict:>11.3f}")
    target("nDCG over graded comments alone", graded, at_least=0.56)
    target("nDCG with the others counted as useless", strict, at_least=0.5)


def run_speed(archive: Archive, corpus: Corpus, queries: list[str]) -> None:
    """Each engine answers the queries twice, and the second time counts. Ours is a new process each time."""
    engine = loose_baselines.StemmedTantivy(corpus, "comments")
    theirs = [engine.search(query)[0] for query in queries * 2][len(queries) :]
    flags = ("--loose", "--in=comments", "--limit=20")
    ours = [type_lines(archive, finished(queries), *flags) for _ in range(2)][1]
    slowest = max(zip(ours.times, queries))[1]
    print(
        f"Ranked search in the comments of {corpus.path.name}: {len(queries)} queries, ms at p50, p95 and p99"
    )
    show("Tantivy: OR, stems, BM25", theirs)
    show("hnarchive", ours.times)
    target("our p95 over Tantivy's", percentile(ours.times, 0.95) / percentile(theirs, 0.95), at_most=3)
    target("heap over all the queries, MB", ours.heap, at_most=150)
    target(
        "peak memory of the slowest alone, MB",
        archive.run("search", "--quiet", *flags, "--", slowest)[1],
        at_most=150,
    )
