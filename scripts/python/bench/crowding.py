"""Measures `serve` when many clients ask for much, or ask and leave."""

from __future__ import annotations

import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .common import Archive, memory, target
from .serving import Server, serving

FEW, MANY = 4, 32
LIGHT = "/search?q=the"
WHOLE_HITS = "/search?q=the&in=comments&full=1&limit=5000"
HEAVY = {
    "5,000 whole hits": WHOLE_HITS,
    "1,000 hits of Algolia's API": "/api/v1/search?query=the&tags=comment&hitsPerPage=1000",
    "ranked comments": "/search?q=the&in=comments&sort=relevance",
}


def light_milliseconds(server: Server) -> float:
    time.sleep(0.05)
    return server.fetch_all([LIGHT])[0][0]


def crowd(archive: Archive, path: str, clients: int) -> tuple[float, float]:
    """Peak memory in MB, and a light request's median milliseconds meanwhile."""
    with serving(archive, "--query-time", "10m") as server, ThreadPoolExecutor(clients) as pool:
        fetches = [pool.submit(server.fetch_all, [path]) for _ in range(clients)]
        light = [light_milliseconds(server)]
        while not all(client.done() for client in fetches):
            light.append(light_milliseconds(server))
        for client in fetches:
            client.result()
        return memory(server.pid, "VmHWM"), statistics.median(light)


def processor_ticks(server: Server) -> int:
    user, system = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
    return int(user) + int(system)


def ticks_until_idle(server: Server) -> int:
    while True:
        before = processor_ticks(server)
        time.sleep(0.5)
        if processor_ticks(server) == before:
            return before


@contextmanager
def asking(server: Server, path: str, clients: int) -> Iterator[None]:
    """Clients that read nothing, and leave at the end."""
    with ExitStack() as stack:
        for _ in range(clients):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            client.sendall(server.request(path))
        yield


def run_slow_readers(archive: Archive, path: str) -> None:
    sizes = []
    for clients in (FEW, MANY):
        with serving(archive, "--query-time", "10m") as server, asking(server, path, clients):
            ticks_until_idle(server)
            sizes.append(memory(server.pid, "VmHWM"))
    few, many = sizes
    target(f"peak memory if they do not read, {many:.0f} MB over {few:.0f}", many / few, at_most=2)


def run_leaving(archive: Archive, path: str) -> None:
    with serving(archive, "--query-time", "10m") as server:
        start = ticks_until_idle(server)
        server.fetch_all([path] * FEW)
        answered = ticks_until_idle(server)
        with asking(server, path, MANY):
            time.sleep(0.05)
        left = ticks_until_idle(server) - answered
    whole = (answered - start) * MANY / FEW
    target("processor time if they leave, over that of answering them", left / whole, at_most=0.2)


def run(archive: Archive) -> None:
    for name, path in HEAVY.items():
        (few_size, few_light), (many_size, many_light) = (
            crowd(archive, path, count) for count in (FEW, MANY)
        )
        print(f"{MANY} clients beside {FEW} ask for {name}")
        target(f"peak memory, {many_size:.0f} MB over {few_size:.0f}", many_size / few_size, at_most=2)
        print(f"         a light request meanwhile: {many_light:.0f} ms beside {few_light:.0f}")
    print(f"{MANY} clients ask for 5,000 whole hits")
    run_slow_readers(archive, WHOLE_HITS)
    run_leaving(archive, WHOLE_HITS)
