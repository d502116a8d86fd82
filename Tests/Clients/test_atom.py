import feedparser
import pytest
from conftest import DAY, MAY_DAY, comment, story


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


@pytest.mark.parametrize(
    ("target", "riser"),
    [
        ("/day.atom?min_points=100&limit=50", 1),
        ("/search.atom?q=walrus+points:100..", 1),
        ("/search.atom?q=walrus&min_points=100", 1),
        ("/search.atom?q=-points:..99", 1),
        ("/search.atom?q=points:900..+OR+comments:40..", 1),
        ("/search.atom?q=tusk+points:100..&in=comments", 2),
        ("/watch/big.atom", 1),
    ],
)
def test_a_story_that_rises_two_days_late_leads_the_feed(new_archive, target, riser):
    items = [story(1, "Walrus"), comment(2, 1, "Tusk"), story(3, "Walrus"), story(4, "Seal")]
    for id in range(10, 250, 2):
        posted = MAY_DAY + id * 600
        items += [story(id, "Walrus", score=200, descendants=50, time=posted)]
        items += [comment(id + 1, id, "Tusk", time=posted)]
    archive = new_archive().add(items)
    archive.run("watch", "add", "big", "walrus points:100..")
    server = archive.serve()
    before = entry_ids(read(server, target))
    archive.add([story(id, "Otter", time=MAY_DAY + 2 * DAY - 999 + id) for id in range(300, 320)])
    archive.add([{"id": 1, "score": 150, "descendants": 45}, {"id": 3, "score": 99}])
    feed = read(server, target)
    assert (len(before), entry_ids(feed)) == (50, [riser, *before[:-1]])
    assert (feed.entries[0].published[:10], feed.entries[0].updated[:10]) == ("2024-05-01", "2024-05-02")


def test_catchup_replies_and_the_sites_feeds_and_links_to_threads(synced):
    server = synced.serve()
    assert read(server, "/replies.atom").status == 400
    synced.run("config", "set", "username", "user_ivy")
    replies = [row["id"] for row in synced.rows("catchup", "--since", "2006") if row["section"] == "replies"]
    synced.run("mark", "read", replies[0])
    assert entry_ids(read(server, "/replies.atom")) == replies
    assert entry_ids(read(server, "/catchup.atom?min_points=300")) == synced.ids(
        "catchup", "--min-points", 300
    )
    assert entry_ids(read(server, "/feed/top.atom")) == synced.ids("feed", "top")
    threads = read(server, "/feed/top.atom?link=comments")
    assert [entry.link for entry in threads.entries] == [
        f"{server.url}/item?id={id}" for id in entry_ids(threads)
    ]
    assert [read(server, path).status for path in ("/feed/none.atom", "/day.atom?link=x")] == [404, 400]
