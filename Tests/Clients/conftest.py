"""The release binary, with an archive of invented items, behind real clients. Nothing leaves loopback."""

import contextlib
import functools
import http.client
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

pytest_plugins = ["browsing"]

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("HNARCHIVE_TEST_BINARY", str(ROOT / ".build/release/hnarchive"))
MAY_DAY = 1714521600
DAY = 86400
NOWHERE = "http://127.0.0.1:1"
WRITES = ["/read", "/unread", "/seen", "/place", "/undo", "/fetch", "/catchup/done", "/bookmarks/edit"]
WRITES += [f"/{things}/{verb}" for things in ("bookmarks", "mutes", "watches") for verb in ("add", "remove")]


def fixture_items(name="site.jsonl"):
    return [json.loads(line) for line in (ROOT / "Fixtures" / name).read_text().splitlines()]


def story(id, title, **more):
    return {
        "id": id,
        "type": "story",
        "by": "user_ivy",
        "title": title,
        "score": 1,
        "time": MAY_DAY + id,
    } | more


def comment(id, parent, text, **more):
    return {"id": id, "type": "comment", "by": "user_oak", "parent": parent, "text": text} | {
        "time": MAY_DAY + id,
        **more,
    }


def row_ids(reply):
    return [int(id) for id in re.findall(r'<li class="row[^>]* id="(\d+)"', reply.text)]


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.text = response.status, response.headers, response.read().decode()

    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, process):
        self.process = process
        self.start_address = process.stdout.readline().split()[-1]
        self.port = urlsplit(self.start_address).port
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = self.start_address.split("?token=")[1]

    @functools.cached_property
    def private_url(self):
        """Where a browser is sent to get its cookie."""
        moving = self.get("/?token=" + self.token, User_Agent="Firefox/1")
        return re.search(r"http://[^/]+", moving.headers["Refresh"])[0]

    def with_token(self, target):
        return f"{self.url}{target}{'&' if '?' in target else '?'}token={self.token}"

    def request(self, method, target, body=None, **headers):
        return self.request_as_stranger(method, target, body, Authorization="Bearer " + self.token, **headers)

    def request_as_stranger(self, method, target, body=None, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(
                method, target, body, {name.replace("_", "-"): v for name, v in headers.items()}
            )
            return Reply(connection.getresponse())

    def get(self, target, **headers):
        return self.request("GET", target, **headers)

    def post(self, target, fields, **headers):
        return self.request("POST", target, urlencode(fields), **headers)

    @property
    def variables(self):
        return {"HNARCHIVE_FIREBASE_URL": self.url + "/v0", "HNARCHIVE_ALGOLIA_URL": self.url + "/api/v1"}


class Archive:
    def __init__(self, folder, cleanup):
        folder.mkdir()
        self.folder, self.cleanup = folder, cleanup
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TZ": "UTC",
            "HNARCHIVE_DB": str(folder / "archive.db"),
            "HNARCHIVE_NOW": str(MAY_DAY + 2 * DAY),
            "HNARCHIVE_ALGOLIA_RATE": "100000000",
            **{f"HNARCHIVE_{name}_URL": NOWHERE for name in ("FIREBASE", "ALGOLIA", "SITE", "DUMP")},
            "HF_ENDPOINT": NOWHERE,
        }

    def attempt(self, *words, **options):
        command = [BINARY, *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=120, **options
        )

    def run(self, *words):
        done = self.attempt(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def rows(self, *words):
        return [json.loads(line) for line in self.run("--json", *words).splitlines()]

    def ids(self, *words):
        return [row["id"] for row in self.rows(*words)]

    def write(self, items):
        path = self.folder / "items.jsonl"
        path.write_text("".join(json.dumps(item) + "\n" for item in items))
        return path

    def add(self, items):
        self.run("import", self.write(items))
        return self

    def start(self, command, **options):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def serve(self, *flags):
        anywhere = [] if "--listen" in flags else ["--listen", "127.0.0.1:0"]
        return Server(self.start([BINARY, "serve", *anywhere, *map(str, flags)], env=self.environment))

    def use_stand_in(self, items, **settings):
        command = [sys.executable, "-m", "standin", self.write(items), "--control"]
        process = self.start(command, stdin=subprocess.PIPE, cwd=ROOT / "scripts/python")
        self.environment |= dict(word.split("=", 1) for word in process.stdout.readline().split())
        self.stand_in = process
        self.change_stand_in(**settings)
        return self.environment["HNARCHIVE_SITE_URL"]

    def link_to_an_article(self):
        body = "<p>Words enough for an article of some length.</p>" * 30
        page = {"body": body, "headers": {"Content-Type": "text/html"}}
        return self.use_stand_in([], pages={"/a": page}) + "/a"

    def change_stand_in(self, **settings):
        print(json.dumps(settings), file=self.stand_in.stdin, flush=True)
        self.stand_in.stdout.readline()


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Each of the clients would else go to the live service by default."""
    resolve = socket.getaddrinfo

    def guarded(host, *rest, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a client tried to reach {host}"
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def new_archive(tmp_path):
    with contextlib.ExitStack() as cleanup:
        yield lambda name="archive": Archive(tmp_path / name, cleanup)


@pytest.fixture
def archive(new_archive):
    return new_archive().add(fixture_items())


@pytest.fixture
def synced(new_archive):
    """With what only a sync brings: feeds, a profile and a saved article."""
    archive = new_archive("synced")
    text = (
        "<p>One file holds the index and the rows, and a copy of that file is a backup of both of them.</p>"
        * 8
    )
    page = (
        f"<title>One file</title><article><h2>Why</h2>{text}<ul><li>Small</li></ul><pre>ls -l</pre></article>"
    )
    site = archive.use_stand_in(
        [], pages={"/one-file": {"body": page, "headers": {"Content-Type": "text/html"}}}
    )
    archive.use_stand_in(
        [item | {"url": site + "/one-file"} if item["id"] == 9 else item for item in fixture_items()]
    )
    for words in (
        ["--all"],
        [],
        ["--user", "user_ivy"],
        ["--articles", 9, "--articles-allow-private", "true"],
    ):
        archive.run("sync", *words)
    return archive
