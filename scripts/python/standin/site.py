"""The items that exist at a given time, and how each API presents them."""

from __future__ import annotations

import json
import re
import zlib
from bisect import bisect_left
from typing import Any

Item = dict[str, Any]
PAGE_CAP = 1000
TEXT_NAMES = {"comment": "comment_text", "job": "job_text"}


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def is_live(item: Item) -> bool:
    return not item.get("dead") and not item.get("deleted")


class Site:
    """What Firebase knows: every item up to the highest id that the clock has reached."""

    def __init__(self, items: dict[int, Item], now: int) -> None:
        self.items, self.now = items, now
        self.highest = max((id for id, item in items.items() if item.get("time", now + 1) <= now), default=0)
        self.encoded: dict[int, bytes] = {}

    def item(self, id: int) -> Item | None:
        if id > self.highest or id not in self.items:
            return None
        item = dict(self.items[id])
        if kids := [kid for kid in item.pop("kids", []) if kid <= self.highest]:
            item["kids"] = kids
        return item

    def root(self, item: Item) -> int:
        seen = set()
        while (above := item.get("parent", item.get("poll"))) in self.items and above not in seen:
            seen.add(above)
            item = self.items[above]
        return int(item["id"])

    def feed(self, name: str) -> list[int]:
        week = self.now - 7 * 86400
        posts = [
            item
            for id, item in sorted(self.items.items(), reverse=True)
            if id <= self.highest and "title" in item and is_live(item) and item.get("time", 0) > week
        ]
        if name in ("top", "best"):
            posts.sort(key=lambda item: -item.get("score", 0))
        elif name == "job":
            posts = [item for item in posts if item["type"] == "job"]
        elif name != "new":
            posts = [item for item in posts if item["title"].lower().startswith(name + " hn")]
        return [item["id"] for item in posts[:60]]

    def answer(self, path: str) -> bytes | None:
        if found := re.fullmatch(r"item/(\d+)\.json", path):
            return self.encoded.get(int(found[1])) or encode(self.item(int(found[1])))
        if found := re.fullmatch(r"(top|new|best|ask|show|job)stories\.json", path):
            return encode(self.feed(found[1]) or None)
        if found := re.fullmatch(r"user/(.+)\.json", path):
            own = [id for id, item in self.items.items() if item.get("by") == found[1] and id <= self.highest]
            profile = {
                "id": found[1],
                "created": 1300000000,
                "karma": 10 * len(own),
                "about": "I am <i>invented</i>.",
            }
            return encode({**profile, "submitted": sorted(own, reverse=True)} if own else None)
        return encode(self.highest) if path == "maxitem.json" else None


class Index:
    """What Algolia knows: the live items of a site, less a share that it missed."""

    def __init__(self, site: Site, missing: float) -> None:
        self.site = site
        self.order = sorted(
            (item["time"], id)
            for id, item in site.items.items()
            if id <= site.highest and is_live(item) and "by" in item and "time" in item
            if zlib.crc32(str(id).encode()) / 2**32 >= missing
        )
        self.encoded: dict[int, bytes] = {}

    def hit(self, id: int) -> bytes:
        if id not in self.encoded:
            item = self.site.items[id]
            names = {
                "by": "author",
                "time": "created_at_i",
                "title": "title",
                "url": "url",
                "score": "points",
            }
            names |= {"descendants": "num_comments", "parent": "parent_id"}
            names["text"] = TEXT_NAMES.get(item.get("type", ""), "story_text")
            hit = {name: item[field] for field, name in names.items() if field in item}
            hit |= {
                "objectID": str(id),
                "story_id": self.site.root(item),
                "children": sorted(item.get("kids", [])),
            }
            self.encoded[id] = encode({**hit, "_tags": [item.get("type"), "author_" + item["by"]]})
        return self.encoded[id]

    def search(self, query: dict[str, str], by_points: bool) -> bytes:
        bounds = {
            name + sign: int(value)
            for name, sign, value in re.findall(r"(\w+)(>=|<)(\d+)", query.get("numericFilters", ""))
        }
        first = bisect_left(self.order, (bounds.get("created_at_i>=", 0), 0))
        last = bisect_left(self.order, (bounds.get("created_at_i<", 2**62), 0))
        types = re.findall(r"\w+", query.get("tags", ""))
        size = min(PAGE_CAP, int(query.get("hitsPerPage", 20)))
        ids = []
        for position in range(last - 1, first - 1, -1):
            item = self.site.items[self.order[position][1]]
            if (not types or item.get("type") in types) and item.get("score", 0) >= bounds.get("points>=", 0):
                ids.append(item["id"])
                if len(ids) == size and not by_points:
                    break
        if by_points:
            ids.sort(key=lambda id: -self.site.items[id].get("score", 0))
        # The count is wrong on purpose, as the real one can be.
        hits = b",".join(map(self.hit, ids[:size]))
        return b'{"nbHits":3,"exhaustiveNbHits":false,"hitsPerPage":%d,"hits":[%s]}' % (size, hits)

    def node(self, id: int) -> bytes | None:
        return self.hit(id) if any(id == known for _, known in self.order) else None
