import contextlib
import csv
import gzip
import hashlib
import html
import re
import signal
import socket
import sqlite3

import pytest
from conftest import DAY, MAY_DAY, ROOT, WRITES, comment, fixture_items, row_ids, story


def digests(archive):
    files = [archive.folder / name for name in ("archive.db", "archive.db.state")]
    return [hashlib.sha256(file.read_bytes()).digest() for file in files]


def test_parameters_are_the_commands_flags(archive):
    server = archive.serve()
    for path, words in {
        "/day/2024-05-01?min_points=100&sort=time": "day 2024-05-01 --min-points 100 --sort time",
        "/day/2020..2023?top=1": "day 2020..2023 --top 1",
        "/search?q=rust&sort=oldest&since=2022&offset=1": "search rust --sort oldest --since 2022 --offset 1",
        "/search?q=tides+clocks&loose=1": "search tides clocks --loose",
        "/user?id=user_oak&in=comments": "user user_oak --in comments",
        "/catchup?min_points=400": "catchup --min-points 400",
    }.items():
        assert row_ids(server.get(path)) == archive.ids(*words.split()) != [], path


def test_bad_input_names_its_cause(archive):
    server = archive.serve()
    for path, status, cause in [
        ("/day/2024-13-01", 400, "no such date"),
        ("/?min_points=many", 400, "min_points needs a whole number"),
        ("/search?q=points:x", 400, "Bad filter"),
        ("/search?q=a&limit=99999", 400, "at most 5,000"),
        ("/bookmarks?after=x", 400, "After needs"),
        ("/item", 400, "Id is missing"),
        ("/feed/bset", 404, "did you mean 'best'"),
        ("/article?id=9", 404, "Save the article"),
        ("/bookmarks/add?id=9", 405, "takes a form"),
    ]:
        reply = server.get(path)
        assert (reply.status, cause in reply.text) == (status, True), path


def test_a_form_does_not_replace_a_watch(archive):
    archive.run("watch", "add", "news", "rust")
    reply = archive.serve().post("/watches/add", {"name": "news", "q": "python", "back": "/watches"})
    assert (reply.status, 'href="/watches" data-returns>Go back' in reply.text) == (400, True)
    assert [row["query"] for row in archive.rows("watch", "list")] == ["rust"]


def test_the_export_is_the_commands(archive):
    archive.run("bookmarks", "add", 9, 11, "--note", "=1+1")
    exported = archive.serve().get("/bookmarks/export?format=csv").text
    assert [*csv.reader(exported.splitlines())] == [
        *csv.reader(archive.run("bookmarks", "export", "--format", "csv").splitlines())
    ]


def test_it_sees_new_items_and_lets_the_log_be_emptied(archive):
    server = archive.serve()
    assert row_ids(server.get("/search?q=walrus")) == []
    archive.add([story(30, "A walrus"), *(comment(id, 30, "word " * 400) for id in range(31, 3000))])
    assert row_ids(server.get("/search?q=walrus")) == [30]
    with socket.create_connection(("127.0.0.1", server.port)) as slow_reader:
        slow_reader.sendall(
            f"GET /item?id=30&token={server.token} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        assert slow_reader.recv(12) == b"HTTP/1.1 200"
        archive.add([story(3000, "Later")])
        with contextlib.closing(sqlite3.connect(archive.folder / "archive.db", timeout=0)) as database:
            assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly_with_a_client_connected(archive, stop):
    server = archive.serve()
    with socket.create_connection(("127.0.0.1", server.port)):
        server.process.send_signal(stop)
        assert (server.process.wait(timeout=20), server.process.stdout.read()) == (0, "")


def test_a_start_that_cannot_work_names_its_cause(archive):
    taken = f"127.0.0.1:{archive.serve().port}"
    for flags, code, cause in [
        (["--listen", taken], 1, "Address already in use"),
        (["--listen", "127.0.0.1:99999"], 2, "a host and a port"),
        (["--read-only", "--fetch"], 2, "cannot be used with"),
    ]:
        done = archive.attempt("serve", *flags)
        assert (done.returncode, cause in done.stderr) == (code, True), done.stderr


def test_without_its_library_it_names_the_package(archive):
    (archive.folder / "libmicrohttpd.so.12").write_text("not a library")
    archive.environment["LD_LIBRARY_PATH"] = str(archive.folder)
    done = archive.attempt("serve", "--listen", "127.0.0.1:0")
    assert (done.returncode, "libmicrohttpd12" in done.stderr) == (1, True)
    assert archive.ids("search", "tide") == [7]


def test_only_its_own_names_are_answered(archive):
    server = archive.serve()
    hosts = {
        "localhost:1": 200,
        "[::1]": 200,
        "127.0.0.1.evil.example": 403,
        "evil.example": 403,
        "192.0.2.1": 403,
    }
    assert {host: server.get("/v0/maxitem.json", Host=host).status for host in hosts} == hosts
    headers = server.get("/", Origin="https://evil.example").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert [name for name in headers if name.lower().startswith("access-control")] == []


def test_only_its_own_pages_may_write(archive):
    server = archive.serve()
    for headers in [{"Sec_Fetch_Site": "cross-site"}, {"Sec_Fetch_Site": "same-site"}, {"Origin": "null"}]:
        assert server.post("/bookmarks/add", {"id": 1}, **headers).status == 403
    behind_a_proxy = server.post("/bookmarks/add", {"id": 1}, Origin="http://127.0.0.1:1")
    assert behind_a_proxy.status == 403 and "pass on the Host header" in behind_a_proxy.text
    for id, headers in enumerate([{}, {"Origin": server.url}, {"Sec_Fetch_Site": "same-origin"}], start=2):
        assert server.post("/bookmarks/add", {"id": id}, **headers).status == 204
    assert sorted(archive.ids("bookmarks")) == [2, 3, 4]
    for back in ("//evil.example", "/\\evil.example", "https://evil.example", "/\r\nSet-Cookie: a=b"):
        assert re.fullmatch(
            r"/\w[\w%./-]*|/%[\w%.-]+", server.post("/read", {"id": 1, "back": back}).headers["Location"]
        )


def test_read_only_changes_nothing_once_an_older_format_is_upgraded(new_archive):
    archive = new_archive()
    for name in ("archive.db", "archive.db.state"):
        (archive.folder / name).write_bytes(
            gzip.decompress((ROOT / f"Fixtures/formats/1/{name}.gz").read_bytes())
        )
    archive.run("status")
    before = digests(archive)
    server = archive.serve("--read-only")
    fields = {"id": 9, "rule": "rust", "name": "rust", "q": "rust", "read": 9}
    assert {server.post(path, fields).status for path in WRITES} == {403}
    pages = ["/", "/item?id=9", "/related?id=9", "/bookmarks", "/watches", "/mutes", "/catchup", "/status"]
    for path in [*pages, "/search?q=https://ivy.example/btree", "/api/v1/search_by_date", "/v0/item/9.json"]:
        reply = server.get(path)
        assert (reply.status, 'method="post" action' in reply.text) == (200, False), path
    assert digests(archive) == before


def test_each_limit_has_its_status(archive):
    server = archive.serve()
    assert [server.get("/search?q=" + "a" * length).status for length in (2000, 20000)] == [400, 414]
    assert server.request("POST", "/read", Content_Length="2000000").status == 413
    assert server.request("POST", "/read", Transfer_Encoding="chunked").status == 411
    assert server.request("DELETE", "/item?id=9").status == 405
    slow = archive.serve("--query-time", "0.001ms").get("/api/v1/search?tags=story")
    assert (slow.status, "stopped at its limit" in slow.text) == (503, True)


def test_idle_clients_give_way(archive):
    server = archive.serve()
    with contextlib.ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 20)) for _ in range(300)
        ]
        assert server.get("/").status == 200
        assert idle[0].recv(1) == b""


def test_a_page_fetches_no_more_than_31_days(new_archive):
    archive = new_archive()
    archive.use_stand_in([story(1, "One")])
    server = archive.serve()
    for days in ("2006..2026", "2024-03-31..2024-05-01"):
        reply = server.post("/fetch", {"day": days})
        assert (reply.status, "up to 31 days" in reply.text) == (400, True)
    assert server.get("/item?id=1").status == 404
    assert server.post("/fetch", {"day": "2024-04-01..2024-05-01"}).status == 204
    assert server.get("/item?id=1").status == 200


def scroll(server, target, between_pages):
    """The ids on a page and on those that follow it."""
    ids = []
    while target:
        reply = server.get(target)
        ids += row_ids(reply)
        between_pages(row_ids(reply))
        more = re.search(r'rel="next" href="([^"]*)"', reply.text)
        target = more and html.unescape(more[1])
    return ids


@pytest.fixture
def walruses(new_archive):
    return new_archive().add([story(id, "Walrus", score=id * 7 % 40) for id in range(1, 151)])


@pytest.mark.parametrize("order", ["popular", "recent", "oldest", "relevance", "comments"])
@pytest.mark.parametrize("every", [1, 3])
def test_scrolling_unread_hits_while_reading_skips_none(walruses, order, every):
    wanted = walruses.ids("search", "walrus", "--sort", order, "--limit", 0)
    target = f"/search?q=walrus+is:unread&sort={order}"
    seen = scroll(walruses.serve(), target, lambda ids: ids and walruses.run("mark", "read", *ids[::every]))
    assert (seen, len(seen)) == (wanted, 150)


def test_scrolling_a_members_items_while_more_arrive_repeats_none(walruses):
    seen = scroll(walruses.serve(), "/user?id=user_ivy", lambda _: walruses.add([story(200, "New")]))
    assert sorted(seen) == [*range(1, 151), 200]


@pytest.mark.parametrize("every", [1, 3])
def test_scrolling_bookmarks_while_removing_skips_none(walruses, every):
    walruses.run("bookmarks", "add", *range(1, 151))
    seen = scroll(
        walruses.serve(),
        "/bookmarks?limit=40",
        lambda ids: walruses.run("bookmarks", "remove", *ids[::every]),
    )
    assert seen == [*range(150, 0, -1)]


def run_on_reading_item_one(archive, expression):
    with contextlib.closing(sqlite3.connect(archive.folder / "archive.db")) as database:
        database.executescript(f"""
            ALTER TABLE item RENAME TO whole;
            CREATE VIEW item AS SELECT * FROM whole WHERE CASE id WHEN 1 THEN {expression} ELSE 1 END
        """)


def ask(server, target):
    client = socket.create_connection(("127.0.0.1", server.port), 60)
    client.sendall(f"GET {target} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
    return client


def test_endless_requests_hold_up_no_light_one_and_stop_when_their_clients_go(walruses):
    server = walruses.serve("--query-time", "1h")
    endless = "(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n)"
    run_on_reading_item_one(walruses, endless)
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(ask(server, "/v0/item/1.json")) for _ in range(12)]
        assert [server.get("/v0/item/2.json").status for _ in range(20)] == [200] * 20
        for client in reversed(clients):
            client.shutdown(socket.SHUT_WR)
            assert b"the connection was closed" in stack.enter_context(client.makefile("rb")).read()


def test_a_large_reply_arrives_whole_and_may_be_left_halfway(new_archive):
    text = "word " * 2_000_000
    server = new_archive().add([story(1, "Long", text=text)]).serve()
    with ask(server, "/v0/item/1.json") as leaver:
        assert leaver.recv(12).endswith(b"200")
    assert server.get("/v0/item/1.json").json()["text"] == text


def test_a_page_of_bookmarks_loads_no_other_item(walruses):
    walruses.run("bookmarks", "add", *range(1, 151))
    walruses.run("bookmarks", "add", 150, "--tag", "tusks")
    server = walruses.serve()
    run_on_reading_item_one(walruses, "json('malformed')")
    assert server.get("/bookmarks?limit=0").status == 500
    assert walruses.ids("bookmarks", "--limit", 10) == [*range(150, 140, -1)]
    assert "<span>150</span>" in server.get("/bookmarks").text
    assert row_ids(server.get("/bookmarks?q=tag:tusks")) == [150]
    assert 'value="tusks"' in server.get("/bookmarks/edit?id=150").text


def test_a_missing_thread_is_fetched_on_opening_only_if_asked(new_archive):
    archive = new_archive().add([story(9, "Old", descendants=4)])
    archive.use_stand_in(fixture_items())
    assert 'id="14"' not in archive.serve().get("/item?id=9").text
    server = archive.serve("--fetch")
    assert 'id="14"' not in server.get("/item?id=9", X_Keeping="1").text
    reply = server.get(target := "/item?id=9")
    while reply.status == 303 or 'id="progress"' in reply.text:
        target = reply.headers["Location"] or target
        reply = server.get(target)
    assert 'id="14"' in reply.text


def test_a_stale_feed_and_a_missing_article_have_buttons(new_archive):
    archive = new_archive()
    link = archive.link_to_an_article()
    archive.use_stand_in([story(1, "One", url=link, time=MAY_DAY + DAY)])
    archive.add([story(1, "One", url=link, time=MAY_DAY + DAY)])
    archive.run("config", "set", "articles_allow_private", "true")
    server = archive.serve()
    for path, field in [("/feed/top", "news"), ("/article?id=1", "article")]:
        reply = server.get(path)
        assert ("hnarchive sync" in reply.text, f'name="{field}" value="1"' in reply.text) == (False, True)
        assert server.post("/fetch", {field: 1}).status == 204
    assert row_ids(server.get("/feed/top")) == [1]
    assert "saved article" in server.get("/feed/top").text
    assert "Words enough" in server.get("/article?id=1").text


def test_a_fetch_that_fails_says_why_and_can_be_tried_again(archive):
    server = archive.serve()
    reply = server.post("/fetch", {"id": 999})
    assert (reply.status, "127.0.0.1" in reply.text, "Try again" in reply.text) == (503, True, True)
