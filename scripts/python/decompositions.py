"""Prints Sources/Embedding/decompositions.txt from Python's Unicode tables, which Swift lacks.

A line has, in hex, what is left of some characters once they are decomposed and their accents are dropped,
then a colon, and then those characters. Hangul follows a formula, and is left out.
"""

from __future__ import annotations

import sys
import unicodedata
from collections import defaultdict

characters: defaultdict[str, list[int]] = defaultdict(list)
for code in range(sys.maxunicode + 1):
    decomposed = unicodedata.normalize("NFD", chr(code))
    rest = " ".join(f"{ord(part):X}" for part in decomposed if unicodedata.category(part) != "Mn")
    if rest and decomposed != chr(code) and not 0xAC00 <= code <= 0xD7A3:
        characters[rest].append(code)
for rest, codes in characters.items():
    print(rest + ":", *(f"{code:X}" for code in codes))
