"""Routes a request to an API or a page, and disturbs the reply as the settings say."""

from __future__ import annotations

import base64
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from .site import Index, Item, Site, encode


@dataclass
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)
    # One of drop, cut, hang and endless.
    fault: str | None = None


class Service:
    """The settings, each of which holds until it is changed:

    now          the clock, in epoch seconds
    items        a list of items to add or replace
    latency      seconds before each reply
    faults       the share of requests that get each of: error, null, drop, cut, portal, hang
    null_ids     ids for which Firebase answers null
    down         "firebase", "algolia" or both, in a list
    stalled      true freezes Algolia's index as it is now
    missing      the share of live items that Algolia lacks
    budget       how many more requests Algolia answers before it refuses them
    retry_after  the Retry-After header of those refusals
    no_points    true makes Algolia refuse filters on points
    pages        by path: {"body" or "base64", "status", "headers", "fault"}; these come before the APIs
    """

    def __init__(self, items: dict[int, Item], now: int) -> None:
        self.settings: dict[str, Any] = {"now": now}
        self.site = Site(items, now)
        self.index = Index(self.site, 0)
        self.counts: Counter[str] = Counter()
        self.log: list[dict[str, Any]] = []
        self.unanswered = 0
        self.random = random.Random(7)
        # Gives Firebase the items before those that both APIs have.
        self.older: Callable[[int], Item] | None = None

    def change(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Applies settings, and returns what was requested since the last call."""
        items = {**self.site.items, **{item["id"]: item for item in changes.get("items", [])}}
        self.settings.update(changes)
        if changes.keys() & {"now", "items", "missing", "stalled"}:
            self.site = Site(items, self.settings["now"])
            if not self.settings.get("stalled"):
                self.index = Index(self.site, self.settings.get("missing", 0))
        report = {**self.counts, "log": self.log}
        self.counts, self.log = Counter(), []
        return report

    def answer(self, target: str, head: str) -> Reply:
        api = (
            "firebase"
            if target.startswith("/v0/")
            else "algolia"
            if target.startswith("/api/v1/")
            else "site"
        )
        self.counts[api] += 1
        if len(self.log) < 200:
            ms = int(time.monotonic() * 1000)
            self.log.append({"target": target, "head": head, "ms": ms, "unanswered": self.unanswered})
        if page := self.settings.get("pages", {}).get(target):
            body = base64.b64decode(page["base64"]) if "base64" in page else page.get("body", "").encode()
            headers = {"Content-Type": "text/html; charset=utf-8", **page.get("headers", {})}
            return Reply(page.get("status", 200), body, headers, page.get("fault"))
        if api in self.settings.get("down", []):
            return Reply(503, b"down")
        shares = self.settings.get("faults", {})
        fault = self.random.choices([*shares, None], [*shares.values(), 1 - sum(shares.values())])[0]
        if fault == "error":
            return Reply(self.random.choice([401, 500, 503]), b'{"error":"no"}')
        if fault == "portal":
            return Reply(200, b"<html><h1>Sign in to use this network</h1></html>")
        reply = (
            self.algolia(target) if api == "algolia" else self.firebase(unquote(target[4:]), fault == "null")
        )
        reply.fault = fault
        return reply

    def firebase(self, path: str, is_null: bool) -> Reply:
        if path.startswith("item/") and (is_null or int(path[5:-5]) in self.settings.get("null_ids", [])):
            return Reply(200, b"null")
        if self.older and path.startswith("item/") and int(path[5:-5]) <= self.site.highest:
            return Reply(200, encode(self.older(int(path[5:-5]))))
        body = self.site.answer(path)
        return Reply(200, body) if body else Reply(404, b"Unknown.")

    def algolia(self, target: str) -> Reply:
        if (budget := self.settings.get("budget")) is not None:
            self.settings["budget"] = budget - 1
            if budget <= 0:
                wait = self.settings.get("retry_after")
                return Reply(429, b"slow down", {"Retry-After": str(wait)}) if wait else Reply(403, b"no")
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        if url.path.startswith("/api/v1/items/"):
            node = self.index.node(int(url.path.rsplit("/", 1)[1]))
            return Reply(200, node) if node else Reply(404, encode({"error": "Not Found"}))
        if self.settings.get("no_points") and "points" in query.get("numericFilters", ""):
            return Reply(400, encode({"code": 400, "message": "invalid numeric attribute(points)"}))
        return Reply(200, self.index.search(query, by_points=url.path.endswith("/search")))
