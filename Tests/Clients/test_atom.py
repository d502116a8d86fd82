import os

import feedparser
from conftest import story


def entry_ids(feed):
    assert (feed.version, feed.bozo) == ("atom10", False)
    return [int(entry.id.split("=")[1]) for entry in feed.entries]


def test_each_feed_is_newest_first(archive):
    archive.run("bookmarks", "add", 12)
    archive.environment["HNARCHIVE_NOW"] = str(int(archive.environment["HNARCHIVE_NOW"]) + 60)
    archive.run("bookmarks", "add", 11, "--tag", "backups")
    archive.run("watch", "add", "c#", "sqlite", "--in", "all")
    url = archive.serve().url
    assert entry_ids(feedparser.parse(url + "/search.atom?q=rust")) == [20, 8, 3, 1]
    assert entry_ids(feedparser.parse(url + "/day.atom?min_points=400")) == [12, 9, 4, 1]
    assert entry_ids(feedparser.parse(url + "/watch/c%23.atom")) == [17, 9]
    bookmarks = feedparser.parse(url + "/bookmarks.atom")
    assert entry_ids(bookmarks) == [11, 12]
    assert (bookmarks.entries[0].tags[0].term, bookmarks.entries[0].link) == ("backups", url + "/item?id=11")
    assert [feedparser.parse(url + path).status for path in ("/watch/none.atom", "/search.atom")] == [
        404,
        400,
    ]


def test_a_late_riser_ends_a_304(archive):
    url = archive.serve().url + "/day.atom?min_points=600"
    for file in archive.folder.glob("archive.db*"):
        os.utime(file, (1e9, 1e9))
    first = feedparser.parse(url)
    assert first.modified == "Sun, 09 Sep 2001 01:46:40 GMT"
    conditions = [{"etag": first.etag}, {"modified": first.modified}]
    assert [feedparser.parse(url, **condition).status for condition in conditions] == [304, 304]
    archive.add([{"id": 4, "score": 700}])
    assert [entry_ids(feedparser.parse(url, **condition)) for condition in conditions] == [[9, 4, 1]] * 2


def test_any_title_leaves_the_feed_well_formed(new_archive):
    server = new_archive().add([story(1, "a <b> &amp; ]]> \x01\uffff", url="javascript:x")]).serve()
    feed = feedparser.parse(server.url + "/day.atom")
    assert entry_ids(feed) == [1]
    assert (feed.entries[0].title, feed.entries[0].link) == (
        "a <b> & ]]> \ufffd\ufffd",
        server.url + "/item?id=1",
    )
