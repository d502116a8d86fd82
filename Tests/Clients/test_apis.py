import asyncio
import random
from urllib.parse import quote

import hackernews
import hn
import pytest
from conftest import DAY, MAY_DAY, comment, fixture_items, story
from hn_mcp_server.services.hn_client import HNClient


def hit_ids(server, query, endpoint="search"):
    reply = server.get(f"/api/v1/{endpoint}?{quote(query, safe='=&')}")
    assert reply.status == 200, reply.text
    return [int(hit["objectID"]) for hit in reply.json()["hits"]]


def busy_site(days=12, per_day=400):
    """Some items are dead or deleted, and times run backwards now and then."""
    rng = random.Random(7)
    items = []
    for id in range(1, days * per_day + 1):
        time = MAY_DAY - days * DAY + id * DAY // per_day - rng.choice([0, 0, 0, 280])
        if id == 1 or rng.random() < 0.3:
            item = story(id, f"Story {id}", score=rng.randrange(1, 400), descendants=0, time=time)
        else:
            parent = rng.choice(items[-50:])
            item = comment(id, parent["id"], f"Reply {id}", time=time)
            parent.setdefault("kids", []).insert(0, id)
        items.append(item | rng.choice([{}] * 20 + [{"dead": True}, {"deleted": True}]))
    return items


def coverage(archive):
    return {row["day"]: row["coverage"] for row in archive.rows("status", "2024-04-19..2024-05-01")}


def test_hn_mcp_servers_client(synced):
    async def ask(url):
        async with HNClient(base_url=url) as client:
            found = await client.search(
                "rust", tags=["story"], numeric_filters=["points>100"], hits_per_page=2
            )
            assert ([hit.object_id for hit in found.hits], found.nb_hits, found.nb_pages) == (
                ["1", "3"],
                3,
                2,
            )
            replies = await client.search_by_date(tags=["comment", "story_9"])
            assert [hit.object_id for hit in replies.hits] == ["14", "13", "11", "10"]
            thread = await client.get_item(9)
            assert {child.id: [reply.id for reply in child.children] for child in thread.children} == {
                10: [11],
                13: [],
            }
            assert (await client.get_user("user_ivy")).username == "user_ivy"
            assert len((await client.search(hits_per_page=100)).hits) == 24

    asyncio.run(ask(synced.serve().url + "/api/v1"))


def test_python_hn_pages_past_a_thousand_and_loses_nothing(new_archive, monkeypatch):
    items = busy_site()
    base = new_archive().add(items).serve().url + "/api/v1"
    for name, path in {
        "SEARCH_BY_DATE": "search_by_date",
        "ITEMS": "items/{id}",
        "USERS": "users/{id}",
    }.items():
        monkeypatch.setattr(hn.endpoints, name, f"{base}/{path}")
    live = [item for item in items if item["type"] == "comment" and not {"dead", "deleted"} & item.keys()]
    hits = list(hn.search_by_date(comments=True, hits_per_page=100))
    assert [int(hit["objectID"]) for hit in hits] == [
        item["id"] for item in sorted(live, key=lambda i: -i["time"])
    ]
    assert len(hits) > 2000
    assert (hn.api.get_item(live[0]["id"])["text"], hn.api.get_item(99999), hn.api.get_user("nobody")) == (
        live[0]["text"],
        None,
        None,
    )


def test_haxor(synced, monkeypatch):
    monkeypatch.setitem(hackernews.settings.supported_api_versions, "v0", synced.serve().url + "/v0/")
    asyncio.set_event_loop(asyncio.new_event_loop())
    client = hackernews.HackerNews()
    thread = client.get_item(9, expand=True)
    assert (thread.score, thread.by.user_id, sorted(kid.item_id for kid in thread.kids)) == (
        642,
        "user_ivy",
        [10, 13, 15],
    )
    assert [found.item_id for found in client.top_stories(limit=3)] == synced.ids("feed", "top", "--limit", 3)
    assert client.get_user("user_ivy").submitted == [29, 11, 9, 4]
    assert client.get_max_item() == 29
    assert 29 in [found.item_id for found in client.updates()["items"]]
    with pytest.raises(hackernews.InvalidItemID):
        client.get_item(30)


def test_what_the_archive_lacks_is_not_called_absent(new_archive):
    deleted = comment(4, 1, "regretted", deleted=True)
    server = new_archive().add([story(1, "One"), comment(3, 1, "Reply"), deleted]).serve()
    assert [server.get(f"/v0/item/{id}.json").status for id in (1, 2, 5)] == [200, 404, 200]
    assert server.get("/v0/item/5.json").json() is None
    assert server.get("/v0/item/1.json?print=pretty").json()["kids"] == [3, 4]
    assert "regretted" not in server.get("/v0/item/4.json").text + server.get("/api/v1/items/1").text
    for path in ("/v0/topstories.json", "/v0/user/user_ivy.json", "/api/v1/items/2", "/api/v1/items/4"):
        assert server.get(path).status == 404


def test_a_search_names_the_days_that_the_archive_lacks(archive):
    archive.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 9 * DAY)
    server = archive.serve()
    windows = [f"created_at_i%3C{MAY_DAY + DAY}", f"created_at_i%3E{MAY_DAY + 5 * DAY}"]
    replies = [server.get("/api/v1/search?numericFilters=" + window).json() for window in windows]
    assert [reply.get("lackingDays") for reply in replies] == [None, ["2024-05-06..2024-05-10"]]


def test_algolias_filters(archive):
    archive.run("mute", "add", "rust")
    server = archive.serve()
    for query, ids in {
        "query=rust async": [1, 3, 20, 8],
        "query=sqlite": [9, 17, 11],
        "query=sqlite&queryType=prefixNone": [9, 17],
        'query="async rust" -diagrams': [8],
        "query=by:user_ivy": [],
        "query=light&queryType=prefixLast": [5],
        "query=lighthuose&typoTolerance=true": [5],
        "query=lighthuose&typoTolerance=false": [],
        "query=tide lighthouse&optionalWords=tide lighthouse": [5, 7],
        "query=sqlite&restrictSearchableAttributes=title": [9],
        "query=moss.example&restrictSearchableAttributes=url": [6, 2],
        "query=https://moss.example/undo&restrictSearchableAttributes=url": [2],
        "tags=(job,poll)": [22, 21],
        "tags=story,(story_9,story_16)": [9, 16],
        'tags=["show_hn",["author_user_oak","author_nobody"]]': [20],
        "tags=story,comment": [],
        "tags=story_9&numericFilters=points>600": [9],
        "tags=story_9&numericFilters=(points>600,parent_id=10)": [9, 11],
        "numericFilters=num_comments>=2,points<642": [16],
        "filters=parent_id=10 OR parent_id=11": [14, 11],
        "tags=story&hitsPerPage=2&page=1": [4, 12],
        "tags=story&page=500": [],
        "query=light": [5],
        "query=light&queryType=prefixNone": [],
        "query=sqlite&analytics=false&_=123&facets=author": [9, 17, 11],
        "query=sqlite&filters=NOT objectID:9": [17, 11],
        "query=rust&filters=NOT objectID:1 AND NOT _tags:show_hn AND NOT points<100": [3],
        "query=cancel&restrictSearchableAttributes=url": [8],
        "query=rust&restrictSearchableAttributes=url": [1],
        "tags=pollopt": [23, 24, 25],
        "query=notebook&tags=pollopt": [24],
        "query=lighthuose&typoTolerance=true&minWordSizefor1Typo=4": [5],
        "query=lighthuose&typoTolerance=true&minWordSizefor1Typo=11": [],
        "query=tide walrus&removeWordsIfNoResults=lastWords": [7],
        "query=walrus tide&removeWordsIfNoResults=firstWords": [7],
        "query=tide lighthouse&removeWordsIfNoResults=allOptional": [5, 7],
        'query="rust async" -diagrams&advancedSyntax=false': [1],
    }.items():
        assert hit_ids(server, query) == ids, query
    title = server.get("/api/v1/search?query=tide").json()["hits"][0]["_highlightResult"]["title"]
    assert title["value"] == "Show HN: A <em>tide</em> clock made of two gears"


@pytest.mark.parametrize(
    "target",
    [
        *("/api/v1/search?" + q for q in ("distinct=2", "tags=(pollopt,job)", "tags=(story", "page=-1")),
        *("/api/v1/search?numericFilters=" + f for f in ("karma%3E1", "points%3Ex", "parent_id%3E1")),
        "/api/v1/search?query=a&restrictSearchableAttributes=nothing",
        "/api/v1/items/9?depth=1",
        "/v0/item/9.json?shallow=true",
    ],
)
def test_what_is_not_supported_gets_400(archive, target):
    reply = archive.serve().get(target)
    assert (reply.status, reply.json()["status"]) == (400, 400)


def test_firebase_answers_any_path_below_a_record(synced):
    server = synced.serve()
    karma = server.get("/v0/user/user_ivy.json").json()["karma"]
    parts = {"user/user_ivy/karma": karma, "item/9/by": "user_ivy", "item/9/kids": [13, 10, 15]}
    parts |= {"item/9/kids/1": 10, "item/9/nothing": None, "item/15/dead": True}
    assert {path: server.get(f"/v0/{path}.json?_=1").json() for path in parts} == parts


def test_sync_from_a_complete_archive_gives_the_same_items(new_archive):
    source, copy = new_archive().add(busy_site()), new_archive("copy")
    copy.environment |= source.serve("--read-only").variables
    copy.run("sync", "--all")
    assert copy.run("export") == source.run("export")
    assert coverage(copy) == coverage(source)


@pytest.mark.parametrize(
    "flags", [["--all"], ["--all", "--stories-only"], ["--all", "--min-points", 100], []]
)
@pytest.mark.parametrize("gap", [range(2100, 2110), range(1700, 3000)], ids=["ten ids", "three days"])
def test_sync_from_a_partial_archive_calls_no_day_whole_that_is_not(new_archive, flags, gap):
    source = new_archive().add(item for item in busy_site() if item["id"] not in gap)
    copy = new_archive("copy")
    copy.environment |= source.serve().variables
    done = copy.attempt("sync", *flags)
    assert (done.returncode, "the server's archive is not whole" in done.stderr) == (75, True), done.stderr
    whole = {day for day, level in coverage(source).items() if level == "complete"}
    claimed = {day for day, level in coverage(copy).items() if level not in ("none", "partial")}
    assert "2024-04-24" not in whole
    assert {"2024-04-20"} <= claimed <= whole
    if flags == ["--all"]:
        assert {day for day, level in coverage(copy).items() if level == "complete"} == whole


def test_a_thread_from_a_server_without_its_comments_is_not_whole(new_archive):
    stories = [
        {k: v for k, v in item.items() if k != "kids"} for item in fixture_items() if item["type"] == "story"
    ]
    copy = new_archive("copy")
    copy.environment |= new_archive().add(stories).serve().variables
    copy.run("sync", 9)
    assert "Some comments are not archived" in copy.attempt("show", 9).stderr


@pytest.mark.parametrize("filling", ["sync", "import"])
@pytest.mark.parametrize("words", [[1], ["--all", "--refresh"]], ids=["a thread", "a refresh"])
def test_a_stale_archive_takes_nothing_back(new_archive, filling, words):
    old = [story(1, "First title", score=3, kids=[2, 3]), comment(2, 1, "Regretted"), comment(3, 1, "Kept")]
    gone = {name: value for name, value in old[1].items() if name not in ("by", "text")} | {"deleted": True}
    new = [story(1, "Better title", score=90, kids=[3, 2], url="https://better.example/"), gone, old[2]]
    stale, fresh = new_archive("stale"), new_archive("fresh")
    if filling == "sync":
        stale.use_stand_in(old)
        stale.run("sync", 1)
    else:
        stale.add(old)
    fresh.use_stand_in(new)
    fresh.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 3 * DAY)
    fresh.run("sync", 1)
    before = fresh.run("export")
    fresh.environment |= stale.serve().variables
    assert fresh.attempt("sync", *words).returncode in (0, 75)
    assert fresh.run("export") == before
    assert "Better title" in before


def test_a_newer_archive_brings_its_changes(new_archive):
    old, new = new_archive("old"), new_archive("new")
    old.use_stand_in([story(1, "First title", score=3)])
    old.run("sync", 1)
    new.use_stand_in([story(1, "Better title", score=90)])
    for archive in (old, new):
        archive.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 3 * DAY)
    new.run("sync", 1)
    server = new.serve()
    old.environment |= server.variables
    old.run("sync", 1)
    assert old.run("export") == new.run("export")
    for path in ("/v0/item/1.json", "/api/v1/items/1", "/api/v1/search?tags=story"):
        assert "provenance" not in server.get(path).text
