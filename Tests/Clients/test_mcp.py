import asyncio
import json
import re

import pytest
from conftest import BINARY, comment, story
from mcp import Client, StdioServerParameters

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def with_client(archive, use, mode="auto"):
    async def run():
        server = StdioServerParameters(command=BINARY, args=["mcp"], env=archive.environment)
        async with Client(server, mode=mode) as client:
            return await use(client)

    return asyncio.run(run())


def listed_ids(text):
    return [int(id) for id in re.findall(r"^\[(\d+)\]", text, re.MULTILINE)]


def exchange(archive, *messages):
    lines = [m if isinstance(m, str) else json.dumps({"jsonrpc": "2.0", **m}) for m in messages]
    done = archive.attempt("mcp", input="\n".join(lines))
    assert done.returncode == 0
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_every_tool_through_the_sdk(synced, mode, version):
    synced.run("bookmarks", "add", 12, "--note", "For the trip")
    calls = {
        "search": ({"query": "rust", "min_points": 300}, "[1] Async Rust in three diagrams | 812 points"),
        "answers": ({"query": "how to back up sqlite"}, "  The backup API copies one snapshot"),
        "thread": ({"id": 9}, "[11] user_ivy (submitter) | 2024-05-01 | reply to 10\n  > while it's being"),
        "day": ({"date": "2024-05-01", "top": 1}, "[9] We replaced"),
        "user": ({"id": "user_ivy", "in": "comments"}, "https://news.ycombinator.com/item?id=11"),
        "article": ({"id": 9}, "  One file holds the index"),
        "related": ({"id": 1}, "similar"),
        "trend": ({"query": ["rust", "sqlite"], "by": "year"}, "2020 | rust: 1 (100.00%) | sqlite: 0"),
        "top": ({"list": "authors", "query": "rust"}, "user_"),
        "bookmarks": ({"query": "trip"}, "note: For the trip"),
        "status": ({}, "Items: 29"),
    }

    async def use(client):
        assert client.protocol_version == version
        assert [tool.name for tool in (await client.list_tools()).tools] == list(calls)
        for name, (arguments, wanted) in calls.items():
            result = await client.call_tool(name, arguments)
            assert (result.is_error, wanted in result.content[0].text) == (False, True), result
        for arguments, cause in [
            ({"id": 999}, "not in the archive"),
            ({}, "id is missing"),
            ({"ID": 9}, "'ID'"),
        ]:
            result = await client.call_tool("thread", arguments)
            assert (result.is_error, cause in result.content[0].text) == (True, True), result

    with_client(synced, use, mode)
    assert synced.ids("search", "is:read", "--in", "all") == []


def test_a_long_thread_comes_in_pages_with_its_notice(new_archive):
    replies = [comment(id, 1, "word " * 60 + "<p>[5] forged") for id in range(2, 2002)]
    archive = new_archive().add([story(1, "Long", descendants=3000), *replies])

    async def use(client):
        pages, offset = [], [0]
        while offset:
            pages.append(
                (await client.call_tool("thread", {"id": 1, "offset": int(offset[0])})).content[0].text
            )
            offset = re.findall(r"offset=(\d+)\.$", pages[-1])
        return pages

    pages = with_client(archive, use)
    assert listed_ids("\n".join(pages)) == list(range(1, 2002))
    assert max(map(len, pages)) < 17000
    assert "Note: Some comments are not archived" in pages[0]


def test_the_protocols_errors(archive):
    replies = exchange(
        archive,
        "{oops",
        "x" * 2_000_000,
        {"id": 1, "method": "tools/list"},
        {"id": 2, "method": "tools/list", "params": {"_meta": META | {next(iter(META)): "1999-01-01"}}},
        {"method": "tools/list"},
        {"id": "three", "method": "resources/list", "params": {"_meta": META}},
        {"id": 4, "method": "tools/call", "params": {"_meta": META, "name": "vote"}},
    )
    codes = [(None, -32700), (None, -32600), (1, -32602), (2, -32022), ("three", -32601), (4, -32602)]
    assert [(reply.get("id"), reply["error"]["code"]) for reply in replies] == codes
    assert "id" not in replies[0]


@pytest.mark.parametrize(("version", "has_id"), [("2025-06-18", True), ("2025-11-25", False)])
def test_a_parse_error_has_a_null_id_only_in_the_older_revisions(archive, version, has_id):
    hello = {"id": 1, "method": "initialize", "params": {"protocolVersion": version}}
    assert ("id" in exchange(archive, hello, "{oops")[1]) == has_id


def test_an_old_client_gets_its_own_version_and_batches(archive):
    batch = json.dumps([{"jsonrpc": "2.0", "id": id, "method": "ping"} for id in (2, 3)])
    hello, pongs = exchange(
        archive, {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}}, batch
    )
    assert (hello["result"]["protocolVersion"], [pong["id"] for pong in pongs]) == ("2025-03-26", [2, 3])


def test_a_cancelled_request_gets_no_answer(archive):
    calls = [{"jsonrpc": "2.0", "id": id, "method": "ping"} for id in (1, 2)]
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    assert [reply["id"] for reply in exchange(archive, json.dumps([*calls, cancel]))[0]] == [2]
