"""Serves a JSON Lines file of items on 127.0.0.1, and prints the variables that point hnarchive at it."""

from __future__ import annotations

import argparse
import asyncio
import json
import sys
from pathlib import Path
from typing import cast

from .dump import Copies
from .service import Reply, Service
from .site import encode


class Connection(asyncio.Protocol):
    def __init__(self, service: Service) -> None:
        self.service = service
        self.received = b""
        self.is_endless = False
        self.has_room = True

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.service.counts["connections"] += 1

    def data_received(self, data: bytes) -> None:
        *heads, self.received = (self.received + data).split(b"\r\n\r\n")
        for head in (head.decode("latin-1") for head in heads):
            # A request through a proxy names the whole URL.
            target = head.split(" ")[1]
            self.service.unanswered += 1
            reply = self.service.answer(target if target[0] == "/" else "/" + target.split("/", 3)[3], head)
            asyncio.get_running_loop().call_later(self.service.settings.get("latency", 0), self.send, reply)

    def send(self, reply: Reply) -> None:
        self.service.unanswered -= 1
        if reply.fault == "hang" or self.transport.is_closing():
            return
        self.is_endless = reply.fault == "endless"
        headers = {"Connection": "close"} if self.is_endless else {"Content-Length": str(len(reply.body))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in {**headers, **reply.headers}.items())
        message = f"HTTP/1.1 {reply.status} Reply\r\n{lines}\r\n".encode() + reply.body
        if reply.fault != "drop":
            self.transport.write(message[: -len(reply.body) // 2] if reply.fault == "cut" else message)
        if reply.fault in ("drop", "cut"):
            self.transport.close()
        self.pour()

    def pour(self) -> None:
        while self.is_endless and self.has_room and not self.transport.is_closing():
            self.transport.write(b" " * 65536)

    def pause_writing(self) -> None:
        self.has_room = False

    def resume_writing(self) -> None:
        self.has_room = True
        # A write that fails inside this callback makes asyncio close the connection twice.
        asyncio.get_running_loop().call_soon(self.pour)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=Service.__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("items")
    parser.add_argument(
        "--control", action="store_true", help="read settings as JSON Lines from standard input"
    )
    parser.add_argument("--warm", action="store_true", help="encode every reply first, for benchmarks")
    parser.add_argument(
        "--older", nargs=2, metavar=("FILE", "COPIES"), help="Firebase has all items of so many copies"
    )
    options = parser.parse_args()

    with open(options.items, encoding="utf-8") as lines:
        items = {item["id"]: item for item in map(json.loads, lines)}
    service = Service(items, now=max((item.get("time", 0) for item in items.values()), default=0) + 60)
    if options.older:
        service.older = Copies(Path(options.older[0]), int(options.older[1])).item
    if options.warm:
        service.site.encoded = {id: encode(item) for id, item in items.items()}
        for _, id in service.index.order:
            service.index.hit(id)

    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(service), "127.0.0.1", 0, backlog=1024)
    origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    variables = {"FIREBASE_URL": origin + "/v0", "ALGOLIA_URL": origin + "/api/v1", "SITE_URL": origin}
    variables |= {"NOW": str(service.site.now), "ALGOLIA_RATE": "100000000"}
    print(*(f"HNARCHIVE_{name}={value}" for name, value in variables.items()), flush=True)

    if not options.control:
        await server.serve_forever()
    while line := await loop.run_in_executor(None, sys.stdin.readline):
        print(json.dumps(service.change(json.loads(line))), flush=True)


asyncio.run(main())
