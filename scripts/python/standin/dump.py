"""Writes items as the public dump lays them out, and repeats a file of them to make a larger site."""

from __future__ import annotations

import json
import subprocess
from array import array
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from .site import Item

LOAD = """
CREATE OR REPLACE TABLE item AS
FROM read_json(getvariable('items'), format = 'newline_delimited', columns = {
  id: 'BIGINT', type: 'VARCHAR', "by": 'VARCHAR', time: 'BIGINT', title: 'VARCHAR', url: 'VARCHAR',
  text: 'VARCHAR', score: 'INTEGER', descendants: 'INTEGER', parent: 'BIGINT', poll: 'BIGINT',
  parts: 'BIGINT[]', kids: 'BIGINT[]', dead: 'BOOLEAN', deleted: 'BOOLEAN'})
WHERE time IS NOT NULL;
"""
COPY = """
SELECT (id + {ids})::UINTEGER AS id, (deleted IS TRUE)::UTINYINT AS deleted,
  list_position(['story', 'comment', 'poll', 'pollopt', 'job'], type)::TINYINT AS type,
  ifnull("by", '') AS "by", to_timestamp(time + {seconds}) AS time, ifnull(text, '') AS text,
  (dead IS TRUE)::UTINYINT AS dead, ifnull(parent + {ids}, 0)::UINTEGER AS parent,
  ifnull(poll + {ids}, 0)::UINTEGER AS poll, [(kid + {ids})::UINTEGER FOR kid IN ifnull(kids, [])] AS kids,
  ifnull(url, '') AS url, ifnull(score, 0) AS score, ifnull(title, '') AS title,
  [(part + {ids})::UINTEGER FOR part IN ifnull(parts, [])] AS parts, ifnull(descendants, 0) AS descendants,
  string_split(ifnull(title, ''), ' ') AS words
FROM item WHERE time >= {start} AND time < {end} AND hash(id + {ids}) % 1000 >= {holes}
"""
MONTHS = """
SELECT strftime(month, '%Y-%m') AS name, epoch(month)::BIGINT AS start,
  epoch(month + INTERVAL 1 MONTH)::BIGINT AS "end"
FROM (SELECT DISTINCT date_trunc('month', make_timestamp((hour * 3600 + shift) * 1000000)) AS month
  FROM (SELECT DISTINCT time // 3600 AS hour FROM item), unnest({shifts}) AS shifts(shift)) ORDER BY 1
"""


class Copies:
    """A file whose ids run 1, 2, 3, many times over. The first copy has its ids, and the last its times."""

    def __init__(self, path: Path, count: int) -> None:
        self.file = path.open("rb")
        self.offsets = array("q", accumulate(map(len, self.file), initial=0))
        self.size = len(self.offsets) - 1
        self.highest = self.size * count
        hours = (self.line(self.size)["time"] - self.line(1)["time"]) // 3600 + 1
        # What each copy adds to the ids and to the times.
        self.shifts = [(place * self.size, (place + 1 - count) * hours * 3600) for place in range(count)]

    def line(self, number: int) -> Item:
        self.file.seek(self.offsets[number - 1])
        return dict(json.loads(self.file.readline()))

    def item(self, id: int) -> Item:
        ids, seconds = self.shifts[(id - 1) // self.size]
        item = self.line(id - ids)
        item |= {name: item[name] + ids for name in ("id", "parent", "poll") if name in item}
        item |= {name: [each + ids for each in item[name]] for name in ("kids", "parts") if name in item}
        return item | {"time": item["time"] + seconds}


def publish(
    items: Path,
    folder: Path,
    duckdb: str,
    *,
    shifts: Sequence[tuple[int, int]] = ((0, 0),),
    holes: int = 0,
    frozen: Sequence[str] = (),
    made_at: str = "2100-01-01T00:00:00Z",
) -> None:
    """`holes` is how many ids in a thousand it lacks. In `frozen` months, stories have 1 point."""
    folder.mkdir(parents=True, exist_ok=True)
    database = folder / "items.duckdb"

    def run(sql: str) -> list[Item]:
        command = [duckdb, "-init", "/dev/null", "-bail", "-jsonlines", str(database)]
        printed = subprocess.run(command, input=sql, stdout=subprocess.PIPE, text=True, check=True).stdout
        return [json.loads(line) for line in printed.splitlines()]

    load = f"SET VARIABLE items = {quoted(items)}; {LOAD}"
    months = run(load + MONTHS.format(shifts=[seconds for _, seconds in shifts]))
    paths = [folder / "data" / month["name"][:4] / f"{month['name']}.parquet" for month in months]
    statements = []
    for month, path in zip(months, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = " UNION ALL ".join(
            COPY.format(
                ids=ids,
                seconds=seconds,
                holes=holes,
                start=month["start"] - seconds,
                end=month["end"] - seconds,
            )
            for ids, seconds in shifts
        )
        counts = "REPLACE (least(score, 1) AS score, 0 AS descendants)" if month["name"] in frozen else ""
        statements.append(
            f"COPY (SELECT * {counts} FROM ({rows}) ORDER BY id) TO {quoted(path)} (COMPRESSION zstd);"
        )
        statements.append(
            f"SELECT min(id) AS lowest, max(id) AS highest, count(*) AS count FROM {quoted(path)};"
        )
    lines = ["year,month,lowest_id,highest_id,count,size_bytes,committed_at"]
    for month, path, ids in zip(months, paths, run("\n".join(statements))):
        year, number = map(int, month["name"].split("-"))
        lines.append(",".join(map(str, [year, number, *ids.values(), path.stat().st_size, made_at])))
    (folder / "stats.csv").write_text("\n".join(lines) + "\n")
    database.unlink()


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
