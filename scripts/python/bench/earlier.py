"""Compares this build with an earlier revision, turn by turn on the same items."""

from __future__ import annotations

import statistics
import subprocess

from . import loading, loose, search, serving
from .common import ROOT, Archive, note, percentile, target
from .corpus import Corpus

ROUNDS, LOOSE_ROUNDS = 7, 3
# A shorter import is run twice, and the quicker run counts.
STEADY_SECONDS = 60


def build(revision: str) -> str:
    """Installs a revision under .build, with its own scripts, and returns its binary."""
    commit = subprocess.check_output(
        ["git", "rev-parse", revision + "^{commit}"], cwd=ROOT, text=True
    ).strip()
    folder = ROOT / ".build/revisions" / commit
    binary = folder / "installed/bin/hnarchive"
    if not binary.exists():
        note(f"building {revision}")
        folder.mkdir(parents=True, exist_ok=True)
        files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], cwd=folder, input=files, check=True)
        install = [str(folder / "scripts/install"), "--prefix", str(folder / "installed")]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
    return str(binary)


def run(binary: str, revision: str, corpus: Corpus, queries: list[str], loose_queries: list[str]) -> None:
    earlier = build(revision)
    labels = {binary: "", earlier: "." + earlier.split("/")[-4][:8]}
    print(f"This build beside {revision}, on {corpus.path.name}")
    compare_imports([Archive(each, corpus.derived(f"{label}.db")) for each, label in labels.items()], corpus)
    archives = [search.load(each, corpus, label) for each, label in labels.items()]
    for scope, order in [("stories", "popular"), ("comments", "recent")]:
        ours, theirs = median_times(
            archives, search.keystrokes_of(queries), ROUNDS, f"--in={scope}", f"--sort={order}"
        )
        for share in (0.5, 0.95):
            compare(
                f"a keystroke in {scope}, p{share * 100:.0f}",
                percentile(ours, share),
                percentile(theirs, share),
            )
    compare_pages(archives, search.keystrokes_of(queries))
    lines = loose.finished(loose_queries)
    ours, theirs = median_times(archives, lines, LOOSE_ROUNDS, "--loose")
    compare("a loose search of stories, p95", percentile(ours, 0.95), percentile(theirs, 0.95), at_most=1.5)
    words = loading.day_words(archives[0])
    compare(
        "day DATE --min-points 300", *loading.median_times([archive.command(*words) for archive in archives])
    )


def compare_pages(archives: list[Archive], keystrokes: list[str]) -> None:
    def times(archive: Archive, scope: str) -> list[float]:
        with serving.serving(archive) as server:
            return [taken for taken, _ in server.type_all(keystrokes, scope)]

    for scope in ("stories", "comments"):
        rounds = [[times(archive, scope) for archive in archives] for _ in range(ROUNDS)]
        ours, theirs = ([statistics.median(each) for each in zip(*own)] for own in zip(*rounds))
        for share in (0.5, 0.95):
            name = f"a keystroke over HTTP in {scope}, p{share * 100:.0f}"
            compare(name, percentile(ours, share), percentile(theirs, share))


def compare_imports(archives: list[Archive], corpus: Corpus) -> None:
    def figures(archive: Archive) -> tuple[float, float]:
        archive.delete()
        return archive.run("import", str(corpus.path))

    runs = list(map(figures, archives))
    if runs[1][0] < STEADY_SECONDS:
        runs = [min(earlier, figures(archive)) for earlier, archive in zip(runs, archives)]
    (ours, peak), (theirs, _) = runs
    target(f"import, {ours:.1f} s over {theirs:.1f} s", ours / theirs, at_most=0.7)
    target("its peak memory, MB", peak, at_most=500)
    ours, theirs = (each.path.stat().st_size / 1e6 for each in archives)
    target(f"the archive, {ours:.0f} MB over {theirs:.0f} MB", ours / theirs, at_most=1.08)


def median_times(archives: list[Archive], lines: list[str], count: int, *flags: str) -> list[list[float]]:
    """Each line's median time over so many rounds, for each archive."""
    rounds = [
        [search.type_lines(each, lines, "--quiet", "--limit=20", *flags).times for each in archives]
        for _ in range(count)
    ]
    return [[statistics.median(times) for times in zip(*own_rounds)] for own_rounds in zip(*rounds)]


def compare(name: str, ours: float, theirs: float, at_most: float = 1.1) -> None:
    target(f"{name}, {ours:.2f} ms over {theirs:.2f} ms", ours / theirs, at_most=at_most)
