import base64
import hmac
import html
import os
import re
import shlex
import socket
import stat
from urllib.parse import urlsplit

import feedparser
import pytest
from conftest import WRITES

PRIVATE_PAGES = ["/", "/bookmarks", "/bookmarks/export", "/item?id=9", "/watches", "/day/2024.atom"]
FEEDS = ["/day.atom", "/bookmarks.atom", "/search.atom?q=rust", "/watch/rust.atom"]
NOTE = "A private note"


@pytest.fixture
def annotated(archive):
    archive.run("bookmarks", "add", 9, "--note", NOTE)
    archive.run("watch", "add", "rust", "rust")
    return archive


def status_for(server, target, **headers):
    return server.request_as_stranger("GET", target, **headers).status


def with_key(target, key):
    return f"{target}{'&' if '?' in target else '?'}token={key}"


def test_a_stranger_on_loopback_gets_only_the_two_apis(annotated):
    server = annotated.serve()
    for target in [*PRIVATE_PAGES, *FEEDS, "/?token=" + "0" * len(server.token)]:
        reply = server.request_as_stranger("GET", target, User_Agent="Chrome/1")
        secrets = [NOTE, server.token, urlsplit(server.private_url).hostname]
        assert (reply.status, [secret for secret in secrets if secret in reply.text]) == (401, []), target
    assert {server.request_as_stranger("POST", path, "id=9&sure=1").status for path in WRITES} == {401}
    assert annotated.ids("bookmarks") == [9]
    assert [status_for(server, path) for path in ("/v0/item/9.json", "/api/v1/items/9")] == [200, 200]
    proxied = annotated.serve("--allow-host", "hn.example.net")
    assert [status_for(proxied, path) for path in ("/v0/item/9.json", "/api/v1/items/9")] == [401, 401]


def test_a_program_gives_the_token_in_any_of_three_ways(annotated):
    server = annotated.serve()
    password = base64.b64encode(f"me:{server.token}".encode()).decode()
    for target, headers in [
        (with_key("/bookmarks", server.token), {}),
        ("/bookmarks", {"Authorization": "Bearer " + server.token}),
        ("/bookmarks", {"Authorization": "Basic " + password}),
    ]:
        reply = server.request_as_stranger("GET", target, **headers)
        assert (NOTE in reply.text, reply.headers["Set-Cookie"]) == (True, None)


def test_each_archives_token_is_kept_privately(archive):
    token = archive.serve().token
    [file] = (archive.folder / ".local/state/hnarchive/tokens").iterdir()
    assert (file.read_text().strip(), stat.S_IMODE(file.stat().st_mode)) == (token, 0o600)
    assert archive.serve().token == token != archive.serve("--db", archive.folder / "other.db").token
    file.unlink()
    assert archive.serve().token != token


def test_a_token_file_outlasts_a_restart_and_admits_a_sync(archive, new_archive):
    file = archive.folder / "token"
    first, second = (archive.serve("--token-file", file) for _ in range(2))
    token = file.read_text().strip()
    assert [first.token, second.token] == [token] * 2
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    copy = new_archive("copy")
    copy.environment |= second.variables
    assert "needs a token" in copy.attempt("sync", "--all").stderr
    copy.environment |= {name: url.replace("//", f"//me:{token}@") for name, url in second.variables.items()}
    copy.run("sync", "--all")
    assert len(copy.ids("day", "2024-05-01")) == len(archive.ids("day", "2024-05-01"))


@pytest.mark.parametrize("token", ["a" * 16, "b" * 100])
def test_a_feeds_key_reads_feeds_and_nothing_else(annotated, token):
    (annotated.folder / "token").write_text(token)
    server = annotated.serve("--token-file", annotated.folder / "token")
    assert stat.S_IMODE((annotated.folder / "token").stat().st_mode) == 0o600
    page = server.get("/bookmarks", Host=urlsplit(server.private_url).netloc).text
    [link] = {html.unescape(link) for link in re.findall(r'href="([^"]*\.atom[^"]*)"', page)}
    key = hmac.new(token.encode(), b"feeds", "sha256").hexdigest()[:32]
    assert (link, token in page) == (f"{server.url}/bookmarks.atom?token={key}", False)
    for target in FEEDS:
        feed = feedparser.parse(server.url + with_key(target, key))
        [own] = [link.href for link in feed.feed.links if link.rel == "self"]
        assert feedparser.parse(own).entries == feed.entries != []
        assert token not in server.get(with_key(target, token)).text
    others = [*PRIVATE_PAGES, "/v0/item/9.json", "/v0/day.atom"]
    assert {status_for(server, with_key(target, key)) for target in others} == {401}
    for path in [*WRITES, *FEEDS]:
        assert server.request_as_stranger("POST", with_key(path, key), "id=9&sure=1").status == 401
    assert annotated.ids("bookmarks") == [9]


def test_a_cookie_is_not_the_token_and_works_only_where_it_was_set(archive):
    server = archive.serve("--allow-host", "hn.example.net")
    proxy = {"Host": "hn.example.net", "X_Forwarded_Proto": "https"}
    swap = server.request_as_stranger("GET", with_key("/item?id=9", server.token), **proxy)
    assert (swap.status, swap.headers["Location"]) == (303, "/item?id=9")
    cookie, *flags = swap.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax", "Secure"} <= {*flags}
    assert (server.token in cookie, status_for(server, "/", Cookie=cookie, **proxy)) == (False, 200)
    name, value = cookie.split("=")
    assert status_for(server, "/", Cookie=cookie) == 401
    assert status_for(server, "/", Cookie=f"{name}={server.token}", **proxy) == 401
    assert status_for(server, with_key("/", value), **proxy) == 401


def test_the_browsers_command_line_holds_a_ticket_that_works_once(archive):
    fifo = archive.folder / "opened"
    os.mkfifo(fifo)
    archive.environment["BROWSER"] = f"echo %s > {shlex.quote(str(fifo))}"
    server = archive.serve("--open")
    target = fifo.read_text().strip().removeprefix(server.url)
    assert (server.token in target, [status_for(server, target) for _ in range(2)]) == (False, [200, 401])


def test_no_other_server_can_take_the_port_on_localhosts_other_address(archive):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with pytest.raises(OSError, match="in use"):
        socket.create_server(("::1", archive.serve().port), family=socket.AF_INET6)
