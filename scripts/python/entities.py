"""Prints Sources/Values/HackerNews/entities.txt: each of HTML's named references, and its characters in hex.

The standard has closed this list for good.
"""

from __future__ import annotations

import textwrap
from html.entities import html5

entries: list[str] = [
    name.removesuffix(";") + "".join(f":{ord(character):X}" for character in text)
    for name, text in sorted(html5.items())
    if name.endswith(";")
]
print(textwrap.fill(" ".join(entries), width=110))
