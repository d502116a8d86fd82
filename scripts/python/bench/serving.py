"""Measures `serve` beside `search --stdin` and Datasette, and under load during a sync."""

from __future__ import annotations

import json
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from .common import Archive, environment, memory, note, percentile, stand_in, target
from .corpus import invent, write_items
from .search import ROUNDS, keystrokes_of, show, type_lines

THREAD_LENGTH = 2000
SYNCED_ITEMS = 600_000
LOAD_SECONDS = 60
ADDRESS = re.compile(r"127\.0\.0\.1:(\d+)(?:/\?token=(\w+))?")
CYCLING_SCRIPT = """
local paths, place = {}, 0
init = function(arguments)
  for line in io.lines(arguments[1]) do paths[#paths + 1] = wrk.format(nil, line) end
end
request = function() place = place % #paths + 1; return paths[place] end
"""


@dataclass
class Server:
    pid: int
    port: int
    token: str

    @property
    def authorization(self) -> str:
        return f"Authorization: Bearer {self.token}"

    def url(self, path: str = "") -> str:
        return f"http://127.0.0.1:{self.port}{path}"

    def request(self, path: str, header: str = "") -> bytes:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{self.authorization}\r\n{header}\r\n".encode()

    def fetch_all(self, paths: list[str], header: str = "") -> list[tuple[float, bytes]]:
        """Each reply's milliseconds and body, on one connection."""
        replies = []
        with (
            socket.create_connection(("127.0.0.1", self.port)) as connection,
            connection.makefile("rb") as stream,
        ):
            for path in paths:
                start = time.perf_counter()
                connection.sendall(self.request(path, header))
                head = b"".join(iter(stream.readline, b"\r\n"))
                length = re.search(rb"Content-Length: (\d+)", head)
                assert length and head.startswith(b"HTTP/1.1 200"), (path, head)
                body = stream.read(int(length[1]))
                replies.append(((time.perf_counter() - start) * 1000, body))
        return replies

    def type_all(self, keystrokes: list[str], scope: str) -> list[tuple[float, bytes]]:
        """As the search page's script asks first."""
        paths = ["/search?" + urlencode({"q": typed, "in": scope, "prefix": 1}) for typed in keystrokes]
        return self.fetch_all(paths, "X-Search-Pass: exact\r\n")


@contextmanager
def running(command: list[str]) -> Iterator[Server]:
    """Takes a server that names its address in one of its first lines."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment()
    ) as child:
        assert child.stdout
        address = next(found for line in child.stdout if (found := ADDRESS.search(line)))
        # Datasette logs each request.
        with subprocess.Popen(["cat"], stdin=child.stdout, stdout=subprocess.DEVNULL):
            try:
                yield Server(child.pid, int(address[1]), address[2] or "")
            finally:
                child.terminate()


def serving(archive: Archive, *flags: str) -> AbstractContextManager[Server]:
    return running(archive.command("serve", "--listen", "127.0.0.1:0", *flags))


def rows(archive: Archive, *words: str) -> list[dict[str, Any]]:
    output = subprocess.check_output(
        archive.command(*words, "--json"), env=environment(), stderr=subprocess.DEVNULL
    )
    return [json.loads(line) for line in output.splitlines()]


def wrk(server: Server, path: str, connections: int, seconds: int, *more: str) -> list[str]:
    load = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s", "--latency"]
    return ["wrk", *load, "-H", server.authorization, server.url(path), *more]


def rate_and_errors(report: str) -> tuple[float, int]:
    trouble = " ".join(re.findall(r"(?:Socket errors|3xx responses):(.*)", report))
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0]), sum(map(int, re.findall(r"\d+", trouble)))


def rate(server: Server, path: str) -> float:
    per_second, errors = rate_and_errors(subprocess.check_output(wrk(server, path, 8, 10), text=True))
    assert errors == 0, path
    return per_second


def run_search(archive: Archive, keystrokes: list[str]) -> None:
    print(f"Search as the page asks for it: {len(keystrokes)} keystrokes, ms at p50, p95 and p99")
    for scope in ("stories", "comments"):
        piped, served = [], []
        for _ in range(ROUNDS):
            typing = type_lines(archive, keystrokes, "--in", scope)
            with serving(archive) as server:
                replies = server.type_all(keystrokes, scope)
            piped.append(typing.times)
            served.append([taken for taken, _ in replies])
        listed = [
            [int(id) for id in re.findall(rb'<li class="row[^>]* id="(\d+)"', body)] for _, body in replies
        ]
        pipe, http = ([statistics.median(each) for each in zip(*rounds)] for rounds in (piped, served))
        show(f"search --stdin, {scope}", pipe)
        show(f"HTTP, {scope}", http)
        target("ms more at p95", percentile(http, 0.95) - percentile(pipe, 0.95), at_most=3)
        target("keystrokes with other hits", sum(a != b for a, b in zip(listed, typing.hits)), at_most=0)


def run_day(archive: Archive, day: str) -> None:
    """Datasette gives at most 1,000 rows. Its counts and facets are turned off."""
    datasette = [sys.executable, "-m", "datasette", str(archive.path), "--port", "0"]
    datasette += ["--setting", "suggest_facets", "off", "--setting", "sql_time_limit_ms", "10000"]
    with serving(archive) as ours, running(datasette) as theirs:
        for points in (0, 100):
            size = len(rows(archive, "day", day, f"--min-points={points}", "--limit=1000"))
            query = f"?day={day}&score__gte={points}&_sort_desc=score&_size={size}&_nocount=1"
            own = rate(ours, f"/day/{day}?min_points={points}&limit=1000")
            page, data = (rate(theirs, f"/{archive.path.stem}/stories{end}{query}") for end in ("", ".json"))
            print(f"A day's {size:,} stories, 8 connections: {own:,.0f} requests a second;", end=" ")
            print(f"Datasette {page:,.1f} as a page and {data:,.1f} as JSON")
            target("our rate over that of Datasette's page", own / page, at_least=5)
            print(f"         and over that of its JSON: {own / data:.2f}")


def run_thread(archive: Archive, work: Path, story: int, posted: int) -> None:
    """The comments have the texts of the archive's own newest ones."""
    texts = [row["text"] for row in rows(archive, "search", "type:comment", f"--limit={THREAD_LENGTH}")]
    comments = [
        {"id": story + place, "type": "comment", "by": "reader", "parent": story + place // 3, "text": text}
        for place, text in zip(count(1), texts)
    ]
    items = [{"id": story, "type": "story", "title": "A long thread"}, *comments]
    archive.run(
        "import", str(write_items(work / "thread.jsonl", ({**item, "time": posted} for item in items)))
    )
    with serving(archive) as server:
        times = [taken for taken, _ in server.fetch_all([f"/item?id={story}"] * 20)]
    print(f"A thread of {len(comments):,} comments: {statistics.median(times):.0f} ms at the median")
    target("ms for the slowest of 20, the first included", max(times), at_most=100)


def run_load(archive: Archive, work: Path, paths: list[str], last_id: int, last_time: int) -> None:
    note(f"inventing {SYNCED_ITEMS:,} items to sync")
    start = next(invent(1))["time"]

    def later(item: dict[str, Any]) -> dict[str, Any]:
        ids = {name: item[name] + last_id for name in ("id", "parent") if name in item}
        return {**item, **ids, "time": item["time"] - start + last_time}

    site = write_items(work / "later.jsonl", map(later, invent(SYNCED_ITEMS)))
    (work / "cycle.lua").write_text(CYCLING_SCRIPT)
    (work / "paths.txt").write_text("\n".join(paths))
    days = time.strftime("%Y-%m-%d..", time.gmtime(last_time + 86400))
    before = rows(archive, "status")[0]["items"]
    with stand_in(site) as upstream, serving(archive) as server:
        upstream.change({"latency": 0.5})
        sync_command = archive.command("sync", "--quiet", "--day", days)
        load_command = wrk(
            server, "", 64, LOAD_SECONDS, "-s", str(work / "cycle.lua"), "--", str(work / "paths.txt")
        )
        sizes, log_size = [], 0
        with subprocess.Popen(sync_command, env=environment(upstream.variables)) as sync:
            with subprocess.Popen(load_command, stdout=subprocess.PIPE, text=True) as load:
                while load.poll() is None:
                    sizes.append(memory(server.pid, "VmRSS"))
                    log_size = max(log_size, Path(f"{archive.path}-wal").stat().st_size)
                    time.sleep(0.5)
                report = load.communicate()[0]
            assert sync.poll() is None, "the sync did not last as long as the load"
            sync.terminate()
        peak = memory(server.pid, "VmHWM")
    per_second, errors = rate_and_errors(report)
    added = rows(archive, "status")[0]["items"] - before
    latencies = " and ".join(re.findall(r"^\s+(?:50|99)%\s+(\S+)", report, re.MULTILINE))
    print(f"64 connections for {LOAD_SECONDS} s while a sync stored {added:,} items:", end=" ")
    print(f"{per_second:,.0f} requests a second, {latencies} at p50 and p99")
    print(f"  the write-ahead log reached {log_size / 1e6:.0f} MB")
    quarter = len(sizes) // 4
    second, last = (statistics.mean(part) for part in (sizes[quarter : 2 * quarter], sizes[-quarter:]))
    target("errors", errors, at_most=0)
    target("peak resident memory, MB", peak, at_most=200)
    target(f"memory in the last quarter, {last:.0f} MB, over that in the second", last / second, at_most=1.1)


def run(given: Archive, work: Path, queries: list[str]) -> None:
    note("copying the archive, to write to it")
    archive = given.copy(work / "served.db")
    keystrokes = keystrokes_of(queries)
    newest = rows(archive, "search", "points:0..", "--in=all", "--sort=recent", "--limit=1")[0]
    stories = rows(archive, "day", "..9999", "--top=3", "--limit=300")
    last_id, last_time = newest["id"] + 100, newest["time"]
    run_search(archive, keystrokes)
    run_day(archive, stories[len(stories) // 2]["day"])
    run_thread(archive, work, last_id + 1, last_time)
    mix = [
        path
        for story, typed in zip(stories, islice(keystrokes, 0, None, max(1, len(keystrokes) // len(stories))))
        for path in (
            f"/day/{story['day']}?min_points=100",
            f"/item?id={story['id']}",
            f"/search?prefix=1&q={quote(typed)}",
            f"/search?in=comments&q={quote(typed)}",
            f"/api/v1/search_by_date?tags=story&query={quote(typed)}",
            f"/v0/item/{story['id']}.json",
        )
    ]
    run_load(archive, work, mix, last_id + 1 + THREAD_LENGTH, last_time)
    archive.delete()
