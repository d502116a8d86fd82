import feedparser
import pytest
from conftest import story


def read(server, target, **conditions):
    return feedparser.parse(server.with_token(target), **conditions)


def entry_ids(feed):
    assert (feed.version, feed.bozo) == ("atom10", False)
    return [int(entry.id.split("=")[1]) for entry in feed.entries]


def test_each_feed_is_newest_first(archive):
    archive.run("bookmarks", "add", 12)
    archive.environment["HNARCHIVE_NOW"] = str(int(archive.environment["HNARCHIVE_NOW"]) + 60)
    archive.run("bookmarks", "add", 11, "--tag", "backups")
    archive.run("watch", "add", "c#", "sqlite", "--in", "all")
    server = archive.serve()
    assert entry_ids(read(server, "/search.atom?q=rust")) == [20, 8, 3, 1]
    assert entry_ids(read(server, "/day.atom?min_points=400")) == [12, 9, 4, 1]
    assert entry_ids(read(server, "/watch/c%23.atom")) == [17, 9]
    bookmarks = read(server, "/bookmarks.atom")
    assert entry_ids(bookmarks) == [11, 12]
    assert (bookmarks.entries[0].tags[0].term, bookmarks.entries[0].link) == (
        "backups",
        server.url + "/item?id=11",
    )
    assert [read(server, path).status for path in ("/watch/none.atom", "/search.atom")] == [
        404,
        400,
    ]


@pytest.mark.parametrize("condition", ["etag", "modified"])
def test_304_lasts_as_long_as_the_feed_is_the_same(archive, condition):
    server = archive.serve()
    feed = read(server, "/day.atom")
    for change, ids in [
        (lambda: archive.run("config", "set", "min_points", 600), [9, 1]),
        (lambda: archive.add([{"id": 4, "score": 700}]), [9, 4, 1]),
        (lambda: archive.run("mute", "add", "site:ivy.example"), [1]),
    ]:
        known = {condition: feed[condition]}
        archive.run("mark", "read", ids[0])
        assert read(server, "/day.atom", **known).status == 304
        change()
        feed = read(server, "/day.atom", **known)
        assert sorted(entry_ids(feed), reverse=True) == ids
    restarted = archive.serve("--min-points", 10000)
    assert read(restarted, "/day.atom", **{condition: feed[condition]}).status == 200


def test_any_title_leaves_the_feed_well_formed(new_archive):
    server = new_archive().add([story(1, "a <b> &amp; ]]> \x01\uffff", url="javascript:x")]).serve()
    feed = read(server, "/day.atom")
    assert entry_ids(feed) == [1]
    assert (feed.entries[0].title, feed.entries[0].link) == (
        "a <b> & ]]> \ufffd\ufffd",
        server.url + "/item?id=1",
    )
