"""A public dump of an invented site, on loopback, with the troubles that a download can have."""

import contextlib
import hashlib
import json
import random
import re
import subprocess
import sys
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from conftest import BINARY, DAY, ROOT

sys.path.insert(0, str(ROOT / "scripts/python"))
from standin.dump import publish as publish_file  # noqa: E402

DUCKDB = str(Path(BINARY).resolve().parents[1] / "libexec/hnarchive/duckdb")
NEW_YEAR = 1704067200
MONTHS = ["2024-01", "2024-02", "2024-03", "2024-04", "2024-05"]


def invent_site(days=170, per_day=36):
    """It runs from January 2024 into June."""
    rng = random.Random(5)
    items = []
    for id in range(1, days * per_day + 1):
        item = {"id": id, "by": f"user_{rng.randrange(40)}", "time": NEW_YEAR + id * DAY // per_day - 60}
        open_to_replies = [each for each in items[-25:] if not each.get("deleted")]
        if id % 3 == 1:
            item |= {"type": "story", "title": f"Story {id} of ‘Ünïcode’ &amp; more", "descendants": 0}
            item |= {"url": f"https://site{id % 7}.example/{id}", "score": rng.choice([1, 2, 9, 40, 300])}
        else:
            parent = rng.choice(open_to_replies)
            item |= {"type": "comment", "parent": parent["id"], "text": f'Reply "{id}"<p>word{id % 50} \\ 🙂'}
            parent.setdefault("kids", []).insert(0, id)
            while "parent" in parent:
                parent = items[parent["parent"] - 1]
            parent["descendants"] += 1
            if id % 41 == 0:
                item["dead"] = True
            elif id % 53 == 0:
                item = {name: item[name] for name in ("id", "type", "time", "parent")} | {"deleted": True}
        items.append(item)
    return items


def publish(items, folder, **options):
    path = folder.with_suffix(".jsonl")
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    publish_file(path, folder, DUCKDB, **options)
    return folder


def duckdb(sql, folder=None):
    command = [DUCKDB, "-init", "/dev/null", "-bail", "-jsonlines", "-c", sql]
    return [json.loads(line) for line in subprocess.check_output(command, cwd=folder).splitlines()]


def month_file(folder, month):
    return folder / "data" / month[:4] / f"{month}.parquet"


class DumpServer(ThreadingHTTPServer):
    """`troubles` holds, for a month or for "stats", what happens to its next requests: a status, "cut",
    "spoiled", "whole" for a reply that ignores its range, or an event for which the second half waits."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.troubles, self.requests = folder, defaultdict(list), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def hold(self, month):
        gate = threading.Event()
        self.troubles[month].append(gate)
        return gate

    @property
    def names(self):
        return [name for name, _ in self.requests]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *values):
        pass

    def do_GET(self):
        name = self.path.split("/main/")[-1].removeprefix("/moved").lstrip("/")
        path = self.server.folder / name
        # As on Hugging Face, every file is somewhere else.
        if not self.path.startswith("/moved/"):
            checksum = hashlib.sha256(path.read_bytes() if path.exists() else b"").hexdigest()
            return self.reply(302, b"", Location="/moved/" + name, X_Linked_Etag=f'"{checksum}"')
        start = int(re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", "bytes=0-"))[1])
        self.server.requests.append((path.stem, start))
        troubles = self.server.troubles[path.stem]
        trouble = troubles.pop(0) if troubles else None if path.exists() else 404
        if isinstance(trouble, tuple):
            return self.reply(trouble[0], b"<h1>Not now</h1>", Retry_After=trouble[1])
        if isinstance(trouble, int):
            return self.reply(trouble, b"<h1>No</h1>")
        body = path.read_bytes()
        if trouble == "spoiled":
            body = body.replace(b"duckdb_schema", b"duckdb_scheme")
        if start == 0 or trouble == "whole":
            return self.reply(200, body, trouble)
        self.reply(206, body[start:], trouble, Content_Range=f"bytes {start}-{len(body) - 1}/{len(body)}")

    def reply(self, status, body, trouble=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2])
            if isinstance(trouble, threading.Event):
                trouble.wait(100)
            if trouble != "cut":
                self.wfile.write(body[len(body) // 2 :])
