"""Forms lose nothing that the user wrote."""

import html
import re

from conftest import DAY, MAY_DAY, comment, story


def hidden_fields(reply, action):
    form = re.search(rf'<form[^>]* action="{action}">(.*?)</form>', reply.text, re.S)[1]
    return [tuple(map(html.unescape, pair)) for pair in re.findall(r'name="([^"]*)" value="([^"]*)"', form)]


def test_the_page_after_a_form_offers_to_undo_just_that(archive):
    archive.run("bookmarks", "add", 9, "--note", "Mine")
    server = archive.serve()
    server.post("/bookmarks/remove", {"id": 9, "sure": 1, "back": "/bookmarks"})
    offer = hidden_fields(server.get("/bookmarks"), "/undo")
    assert "/undo" not in server.get("/bookmarks").text
    archive.run("mute", "add", "seal")
    assert server.post("/undo", offer).status == 400
    archive.run("undo")
    assert server.post("/undo", offer).status == 303
    assert [row["note"] for row in archive.rows("bookmarks")] == ["Mine"]


def test_a_stale_form_keeps_the_newer_note(archive):
    archive.run("bookmarks", "add", 9, "--note", "Newer")
    server = archive.serve()
    server.post("/bookmarks/edit", {"id": 9, "old_note": "Old", "note": "Typed", "back": "/bookmarks"})
    assert "both are kept" in server.get("/bookmarks").text
    server.post("/bookmarks/edit", {"id": 9, "old_note": "Newer\r\n\r\nTyped", "note": "Newer, typed"})
    archive.run("undo")
    assert [row["note"] for row in archive.rows("bookmarks")] == ["Newer\n\nTyped"]


def test_a_form_does_not_replace_a_watch_by_another_scope(archive):
    archive.run("watch", "add", "w", "gears")
    archive.add([story(30, "More gears")])
    assert archive.serve().post("/watches/add", {"name": "w", "q": "gears", "in": "all"}).status == 400
    assert archive.ids("watch", "check") == [30]


def test_catchups_button_is_small_however_much_the_threads_have_grown(new_archive):
    threads = range(1, 31)
    archive = new_archive().add([story(id, "Quiet") for id in threads])
    archive.run("bookmarks", "add", *threads)
    archive.run("watch", "add", "w", "gears")
    archive.run("mute", "add", "gears")
    archive.add([comment(id, id % 30 + 1, "More") for id in range(100, 3100)] + [story(3100, "Muted gears")])
    server = archive.serve()
    fields = hidden_fields(server.get("/catchup"), "/catchup/done")
    assert sum(len(value) for _, value in fields) < 300
    archive.add([comment(3101, 1, "Too late for the page")])
    assert server.post("/catchup/done", fields).status == 303
    assert [(row["id"], row["new_comments"]) for row in archive.rows("catchup", "--no-mute")] == [(1, 1)]


def stamped(second, **fields):
    """A change that a phone made so many seconds after its page, which is of the first day's end."""
    return {"device": "phone", "at": (MAY_DAY + DAY + second) * 1000, "seen": MAY_DAY + DAY, **fields}


def at_second(archive, second, *words):
    later = archive.environment["HNARCHIVE_NOW"]
    archive.environment["HNARCHIVE_NOW"] = str(MAY_DAY + DAY + second)
    archive.run(*words)
    archive.environment["HNARCHIVE_NOW"] = later


def test_a_late_mark_loses_to_a_later_one(archive):
    at_second(archive, 20, "mark", "read", 9, 12)
    at_second(archive, 40, "mark", "unread", 9, 12)
    server = archive.serve()
    server.post("/seen", stamped(30, id=9))
    server.post("/read", stamped(50, id=12))
    assert archive.ids("search", "is:read") == [12]


def test_a_change_that_comes_twice_counts_once(archive):
    server = archive.serve()
    for _ in range(2):
        server.post("/bookmarks/add", stamped(10, id=9))
    assert [(row["id"], row["bookmarked_at"]) for row in archive.rows("bookmarks")] == [
        (9, MAY_DAY + DAY + 10)
    ]
    assert len(archive.rows("undo", "--list")) == 1
    archive.run("bookmarks", "remove", 9)
    server.post("/bookmarks/add", stamped(10, id=9))
    assert archive.ids("bookmarks") == []


def test_a_late_removal_takes_only_what_its_device_had_seen(archive):
    at_second(archive, -10, "bookmarks", "add", 1, 5)
    at_second(archive, -10, "bookmarks", "add", 7, "--note", "Mine")
    at_second(archive, 5, "bookmarks", "add", 5, 9, "--tag", "later")
    server = archive.serve()
    for id in (9, 12):
        server.post("/bookmarks/add", stamped(10 + id, id=id))
    statuses = [server.post("/bookmarks/remove", stamped(30 + id, id=id)).status for id in (1, 5, 7, 9, 12)]
    assert (statuses, sorted(archive.ids("bookmarks"))) == ([204, 303, 303, 303, 204], [5, 7, 9])


def test_a_stamp_that_makes_no_sense_is_refused(archive):
    server = archive.serve()
    for fields in ({"at": 2**63 - 1}, {"at": "soon"}, {"device": "a b"}):
        assert server.post("/bookmarks/add", stamped(1, id=9) | fields).status == 400


def test_a_comment_is_new_until_the_sitting_after_it_was_first_shown(archive):
    def new_ids(minutes):
        archive.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 2 * DAY + 60 * minutes)
        server = archive.serve()
        page, day = server.get("/item?id=9").text, server.get("/day/2024-05-01").text
        server.post("/place", {"id": 9, "newest": re.search(r'data-newest="(\d+)"', page)[1]})
        ids = [int(id) for id in re.findall(r'id="(\d+)"><header(?:(?!</header>).)*label new', page)]
        assert re.findall(r"(\d+) new<", day) == [str(len(ids))] * bool(ids)
        return ids

    assert new_ids(0) == []
    archive.add([comment(100, 9, "Late")])
    assert [new_ids(minutes) for minutes in (60, 65, 120)] == [[100], [100], []]
