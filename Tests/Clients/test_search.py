"""Searches through the front ends that answer a stream of requests."""

import json
import subprocess
from typing import Any

from conftest import BINARY, DAY, MAY_DAY, Archive, comment, story
from test_mcp import META, exchange, listed_ids


def call(archive: Archive, tool: str, **arguments: Any) -> str:
    parameters = {"_meta": META, "name": tool, "arguments": arguments}
    result = exchange(archive, {"id": 1, "method": "tools/call", "params": parameters})[0]["result"]
    assert not result["isError"], result
    return str(result["content"][0]["text"])


def refusal_of_endless_line(archive: Archive, *words: str) -> tuple[Any, subprocess.Popen[str]]:
    """The line is never ended, so an answer shows that the program did not wait for all of it."""
    process = archive.start([BINARY, *words], env=archive.environment, stdin=subprocess.PIPE)
    process.stdin.write("x" * 3_000_000)
    process.stdin.flush()
    return json.loads(process.stdout.readline()), process


def test_a_long_query_is_refused_at_once_and_the_next_is_answered(archive: Archive) -> None:
    refusal, process = refusal_of_endless_line(archive, "search", "--stdin")
    assert refusal["error"] == "the query is longer than 1,000 characters"
    assert len(refusal["query"]) < 5000
    answers = process.communicate("xx\ntide\n")[0].splitlines()
    assert [[hit["id"] for hit in json.loads(answer)["hits"]] for answer in answers] == [[7]]


def test_a_long_message_or_batch_is_refused_at_once(archive: Archive) -> None:
    refusal, _ = refusal_of_endless_line(archive, "mcp")
    assert refusal["error"]["message"] == "a message can have up to 1,048,576 bytes"
    pings = [{"jsonrpc": "2.0", "id": id, "method": "ping"} for id in range(101)]
    assert (
        exchange(archive, json.dumps(pings))[0]["error"]["message"] == "a batch can have up to 100 messages"
    )
    large = [ping | {"params": {"padding": "x" * 20000}} for ping in pings]
    assert [reply["id"] for reply in exchange(archive, *large)] == list(range(101))


def test_a_list_or_null_in_quotes_means_what_it_would_without(new_archive: Any) -> None:
    archive = new_archive().add([story(1, "Loom"), story(2, "Spindle"), story(3, "Null [2019]")])
    assert "loom: 1 (33.33%) | spindle: 1 (33.33%)" in call(archive, "trend", query='["loom", "spindle"]')
    assert "[2019]: 1" in call(archive, "trend", query="[2019]")
    assert listed_ids(call(archive, "search", query="loom", since="null", limit="null", exact="null")) == [1]
    assert listed_ids(call(archive, "search", query="null")) == [3]


def test_a_trend_peaks_in_a_period_that_lacks_only_a_day(new_archive: Any) -> None:
    """Four items a day from April, with a gap in May, and most of June missing."""
    start = MAY_DAY - 32 * DAY

    def item(id: int) -> dict[str, Any]:
        day = id // 4 - 32
        matches = id % 4 < (1 if day < 0 else 2 if day < 31 else 3)
        return story(id, "Loom" if matches else "Other", time=start + id * DAY // 4 + 7200)

    archive = new_archive().add([item(id) for id in range(1, 4 * 72) if id != 4 * 45 + 2])
    archive.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 90 * DAY)
    span = {"by": "month", "since": "2024-04", "until": "2024-06"}
    page = archive.serve().get("/trend?q=loom&by=month&since=2024-04&until=2024-06").text
    assert ">2024-05</a>, with" in page.split("Highest in")[1].split("</dd>")[0]
    higher = "2024-06 is higher in what is archived of it"
    assert higher in page
    answer = call(archive, "trend", query="loom", **span)
    assert "highest share in 2024-05" in answer
    assert higher in answer


def test_a_long_comment_is_highlighted_outside_its_markup(new_archive: Any) -> None:
    link = '<a href="https://loom.example">loom</a> &loom; '
    archive = new_archive().add([story(1, "Story"), comment(2, 1, link + "loom " * 100_000)])
    hits = archive.serve().get("/api/v1/search?query=loom").json()["hits"]
    marked = link.replace(">loom<", "><em>loom</em><") + "<em>loom</em> " * 100_000
    assert hits[0]["_highlightResult"]["comment_text"]["value"] == marked
