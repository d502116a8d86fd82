"""Compares saved articles with what trafilatura extracts, on pages from Debian's documentation packages."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import trafilatura

from bench.common import environment

ROOT = Path("/usr/share")
# Each package is made by another generator.
FOLDERS = [
    "doc/python3-doc/html/howto",
    "doc/sqlite3",
    "doc/git-doc",
    "doc/apache2-doc/manual/en",
    "debian-reference",
]
PAGES_EACH = 4


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def pages() -> list[Path]:
    """Evenly spaced by name among each folder's larger pages, so that nobody chooses them."""
    chosen = []
    for folder in FOLDERS:
        found = sorted(
            page for page in (ROOT / folder).glob("*.html") if 20_000 < page.stat().st_size < 500_000
        )
        chosen += [found[(2 * step + 1) * len(found) // (2 * PAGES_EACH)] for step in range(PAGES_EACH)]
    return chosen


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def main(binary: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(ROOT)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    variables = {f"HNARCHIVE_{name}_URL": origin for name in ("FIREBASE", "ALGOLIA", "SITE")}
    with tempfile.TemporaryDirectory() as scratch:

        def run(*arguments: str, given: str = "") -> str:
            command = [binary, "--db", f"{scratch}/archive.db", "--articles-allow-private=true", *arguments]
            return subprocess.check_output(command, input=given, text=True, env=environment(variables))

        print("Share of trafilatura's words that we keep, and of our words that it keeps")
        shares = []
        for id, page in enumerate(pages(), 1):
            name = page.relative_to(ROOT)
            run("import", "-", given=json.dumps({"id": id, "type": "story", "url": f"{origin}/{name}"}))
            run("sync", "--articles", str(id))
            ours = words(json.loads(run("article", str(id), "--json"))["text"])
            theirs = words(trafilatura.extract(page.read_bytes(), include_tables=True) or "")
            shared = sum((ours & theirs).values())
            shares.append((shared / sum(theirs.values()), shared / sum(ours.values())))
            print(f"  {shares[-1][0]:6.1%} {shares[-1][1]:6.1%}  {name}")
    print("  " + " ".join(f"{sum(column) / len(shares):6.1%}" for column in zip(*shares)) + "  mean")


main(sys.argv[1])
