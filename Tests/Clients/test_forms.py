"""Forms lose nothing that the user wrote."""

import html
import re

from conftest import comment, story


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
