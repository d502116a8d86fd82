"""Compares saved articles with what trafilatura extracts from the same pages."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import subprocess
import tarfile
import tempfile
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lxml.html
import trafilatura

from bench.common import environment

DOCUMENTATION = Path("/usr/share")
# Each package is made by another generator.
FOLDERS = [
    "doc/python3-doc/html/howto",
    "doc/sqlite3",
    "doc/git-doc",
    "doc/apache2-doc/manual/en",
    "debian-reference",
]
PAGES_EACH = 4
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def words(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


def share(part: Counter[str], whole: Counter[str]) -> float:
    return sum((part & whole).values()) / max(1, sum(whole.values()))


def f1(found: Counter[str], expected: Counter[str]) -> float:
    return 2 * sum((found & expected).values()) / max(1, sum((found + expected).values()))


def saved_texts(binary: str, pages: list[Path]) -> list[str]:
    """What hnarchive saves of each page, served on loopback. It is empty where it saves nothing."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages[int(self.path[1:]) - 1].read_bytes())

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    variables = environment({f"HNARCHIVE_{name}_URL": origin for name in ("FIREBASE", "ALGOLIA", "SITE")})
    ids = range(1, len(pages) + 1)
    with tempfile.TemporaryDirectory() as scratch:
        command = [binary, "--db", f"{scratch}/archive.db", "--articles-allow-private=true"]
        stories = "\n".join(json.dumps({"id": id, "type": "story", "url": f"{origin}/{id}"}) for id in ids)
        subprocess.run(
            [*command, "import", "-", "--quiet"], input=stories, text=True, env=variables, check=True
        )
        subprocess.run([*command, "sync", "--articles", "--quiet", *map(str, ids)], env=variables, check=True)
        answers = [
            subprocess.run(
                [*command, "article", str(id), "--json"], capture_output=True, env=variables
            ).stdout
            for id in ids
        ]
    return [json.loads(answer).get("text", "") if answer else "" for answer in answers]


def their_text(page: Path) -> str:
    return trafilatura.extract(page.read_bytes(), include_comments=False, include_tables=True) or ""


def expected_text(folder: Path) -> str:
    if (folder / "expected.txt").exists():
        return (folder / "expected.txt").read_text()
    tree = lxml.html.fromstring((folder / "expected.html").read_text())
    for block in tree.iter("p", "div", "li", "td", "th", "br", "pre", "dt", "dd", "h1", "h2", "h3", "h4"):
        block.tail = " " + (block.tail or "")
    return str(tree.text_content())


def compare_with_expected(binary: str, folder: Path) -> None:
    pages = sorted(folder.rglob("source.html"))
    if not pages:
        raise SystemExit("no folder there has a source.html")
    print("Word-level F1 against the expected text\n  hnarchive  trafilatura  page")
    scores = []
    for page, ours in zip(pages, saved_texts(binary, pages)):
        expected = words(expected_text(page.parent))
        scores.append((f1(words(ours), expected), f1(words(their_text(page)), expected)))
        print(f"  {scores[-1][0]:9.3f}  {scores[-1][1]:11.3f}  {page.parent.name}")
    means = [statistics.mean(column) for column in zip(*scores)]
    print(f"  {means[0]:9.3f}  {means[1]:11.3f}  mean of {len(pages)} pages")


def documentation_pages() -> list[Path]:
    """Evenly spaced by name among each folder's larger pages, so that nobody chooses them."""
    chosen = []
    for folder in FOLDERS:
        found = sorted(
            page for page in (DOCUMENTATION / folder).glob("*.html") if 20_000 < page.stat().st_size < 500_000
        )
        chosen += [found[(2 * step + 1) * len(found) // (2 * PAGES_EACH)] for step in range(PAGES_EACH)]
    return chosen


def compare_on_documentation(binary: str) -> None:
    pages = documentation_pages()
    print("Share of trafilatura's words that we keep, and of our words that it keeps")
    shares = []
    for page, text in zip(pages, saved_texts(binary, pages)):
        ours, theirs = words(text), words(their_text(page))
        shares.append((share(ours, theirs), share(theirs, ours)))
        print(f"  {shares[-1][0]:6.1%} {shares[-1][1]:6.1%}  {page.relative_to(DOCUMENTATION)}")
    print("  " + " ".join(f"{statistics.mean(column):6.1%}" for column in zip(*shares)) + "  mean")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare-extraction", description=__doc__)
    parser.add_argument(
        "pages",
        nargs="?",
        type=Path,
        help="a folder or tar file, with a source.html and an expected.html or .txt in each page's folder",
    )
    parser.add_argument("--binary", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.pages is None:
        compare_on_documentation(options.binary)
    elif not options.pages.exists():
        parser.error(f"there is no {options.pages}")
    elif options.pages.is_dir():
        compare_with_expected(options.binary, options.pages)
    else:
        with tempfile.TemporaryDirectory() as unpacked, tarfile.open(options.pages) as packed:
            packed.extractall(unpacked, filter="data")
            compare_with_expected(options.binary, Path(unpacked))


if __name__ == "__main__":
    main()
