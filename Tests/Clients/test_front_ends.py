"""Each reading operation gives the same rows and notices on the command line, on a page and in MCP."""

import html
import json
import re
from urllib.parse import urlencode

import pytest
from conftest import comment, row_ids, story
from test_mcp import META, exchange, listed_ids

# What each front end says for a notice, where that differs.
NOTICES = {
    "cut": (
        "There may be more",
        "The limit has cut|More results|Older bookmarks|List them all",
        "There is more: call again",
    ),
    "muted": ("Hid \\d+ muted", "Your mutes hide", "The user's mutes hide"),
    "nothing": ("Nothing matches\\.",) * 3,
    "respelled": ("Showing 'sqlite' instead",) * 3,
    "thin": ("The archive covers too little",) * 3,
    "lacks stories": ("may lack stories|has only the stories",) * 3,
    "lacks comments": ("Some comments are not archived",) * 3,
    "no profile": ("The profile is not archived",) * 3,
    "other scope": ("Only comments can pass",) * 3,
    "no stories": ("No stories",) * 3,
}


def notices(text, front_end):
    return {name for name, patterns in NOTICES.items() if re.search(patterns[front_end], text)}


def call(archive, tool, arguments):
    params = {"name": tool, "arguments": arguments, "_meta": META}
    [reply] = exchange(archive, {"id": 1, "method": "tools/call", "params": params})
    return reply["result"]["isError"], reply["result"]["content"][0]["text"]


def flags(options):
    words = []
    for name, value in options.items():
        words += ["--" + name.replace("_", "-")] + ([] if value is True else [value])
    return words


def with_query(path, options):
    fields = urlencode({name: 1 if value is True else value for name, value in options.items()})
    return path + ("&" if "?" in path else "?") + fields


def page_ids(reply):
    articles = re.findall(r'<article class="(?:story|comment)[^>]* id="(\d+)"', reply.text)
    return row_ids(reply) or [int(id) for id in articles]


# The command's words, the page, the tool with its main arguments, the shared options, and a notice to expect.
CASES = [
    ("day 2024-05-01", "/day/2024-05-01", "day", {"date": "2024-05-01"}, {"min_points": 100}, None),
    (
        "day 2024-05-01",
        "/day/2024-05-01",
        "day",
        {"date": "2024-05-01"},
        {"sort": "recent", "limit": 2},
        "cut",
    ),
    ("day 2023-01-01", "/day/2023-01-01", "day", {"date": "2023-01-01"}, {}, "no stories"),
    ("search rust", "/search?q=rust", "search", {"query": "rust"}, {"exact": True}, "muted"),
    ("search rust", "/search?q=rust", "search", {"query": "rust"}, {"exact": True, "no_mute": True}, None),
    (
        "search the",
        "/search?q=the",
        "search",
        {"query": "the"},
        {"in": "all", "sort": "time", "limit": 2, "exact": True},
        "cut",
    ),
    (
        "search zzyzx",
        "/search?q=zzyzx",
        "search",
        {"query": "zzyzx"},
        {"since": "2024", "exact": True},
        "nothing",
    ),
    (
        "search story:9",
        "/search?q=story:9",
        "search",
        {"query": "story:9"},
        {"in": "stories", "exact": True},
        "other scope",
    ),
    ("search sqlit", "/search?q=sqlit", "search", {"query": "sqlit"}, {"loose": True}, None),
    (
        "search backups",
        "/search?q=backups",
        "search",
        {"query": "backups"},
        {"in": "comments", "loose": True},
        None,
    ),
    ("show 9", "/item?id=9", "thread", {"id": 9}, {"sort": "replies"}, None),
    ("show 9", "/item?id=9", "thread", {"id": 9}, {"depth": 1}, None),
    ("show 9", "/item?id=9", "thread", {"id": 9}, {"limit": 2}, "cut"),
    ("user user_ivy", "/user?id=user_ivy", "user", {"id": "user_ivy"}, {"in": "comments"}, "no profile"),
    ("related 1", "/related?id=1", "related", {"id": 1}, {"no_mute": True}, None),
    ("bookmarks", "/bookmarks", "bookmarks", {}, {"limit": 1}, "cut"),
]


@pytest.fixture
def used(archive):
    archive.run("mute", "add", "diagrams")
    archive.run("bookmarks", "add", 9, 12)
    return archive


def test_lists_of_items_agree(used):
    server = used.serve()
    for words, path, tool, main, options, expected in CASES:
        case = (words, options)
        line = [*words.split(), *flags(options)]
        ids, told = used.ids(*line), used.attempt(*line).stderr
        page = server.get(with_query(path, options))
        is_error, text = call(used, tool, main | options)
        assert (page.status, is_error) == (200, False), case
        assert ids == page_ids(page) == listed_ids(text), case
        assert ids or expected, case
        assert notices(told, 0) == notices(page.text, 1) == notices(text, 2), case
        assert expected is None or expected in notices(told, 0), case


@pytest.mark.parametrize("subject", ["sites", "authors", "links"])
def test_top_lists_agree(used, subject):
    options = {"sort": "points", "limit": 3}
    done = used.attempt("top", subject, "--json", *flags(options))
    rows = [(row["name"], row["count"], row["points"]) for row in map(json.loads, done.stdout.splitlines())]
    server = used.serve()
    page = server.get(with_query("/top/" + subject, options)).text
    cells = re.findall(r'<th class="name"><a href="([^"]*)">([^<]*)</a></th><td>(\d+)</td><td>([\d,]+)', page)
    _, text = call(used, "top", {"list": subject} | options)
    lines = re.findall(r"^(\S+) \| (\d+) match(?:es)? \| ([\d,]+) point", text, re.MULTILINE)

    def parsed(found):
        return [
            (html.unescape(name), int(count), int(points.replace(",", "")))
            for *_, name, count, points in found
        ]

    assert len(rows) == 3
    assert rows == parsed(cells) == parsed(lines)
    assert notices(done.stderr, 0) == notices(page, 1) == notices(text, 2) >= {"cut", "muted"}
    assert len(row_ids(server.get(html.unescape(cells[0][0])))) == rows[0][1]


def test_answers_agree(used):
    question = "does sqlite need a snapshot"
    done = used.attempt("answers", question, "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    page = used.serve().get(with_query("/answers", {"q": question}))
    _, text = call(used, "answers", {"query": question})
    assert [row["id"] for row in rows] == listed_ids(text) != []
    assert sorted(row_ids(page)) == sorted(listed_ids(text))
    for row in rows:
        link = f"item?id={row['id']}"
        assert all(
            part in said
            for part in (row["by"], row["story_title"], link)
            for said in (text, re.sub("</?mark>", "", page.text))
        )


def test_answers_say_when_the_archive_has_few_comments(new_archive):
    archive = new_archive().add([story(5000, "Walrus"), comment(5001, 5000, "A walrus")])
    told = archive.attempt("answers", "walrus").stderr
    page = archive.serve().get("/answers?q=walrus").text
    _, text = call(archive, "answers", {"query": "walrus"})
    assert all("The archive has only 1 comment" in said for said in (told, page, text))


def test_an_outline_agrees(used):
    branches = used.rows("show", 9, "--outline")[1:]
    _, text = call(used, "thread", {"id": 9, "outline": True})
    page = used.serve().get("/item?id=9&outline=1").text
    folded = re.findall(r'id="(\d+)"><header(?:(?!<details).)*<details>', page, re.DOTALL)
    assert [row["id"] for row in branches] == listed_ids(text)[1:] == list(map(int, folded)) != []
    largest = f"{max(row['replies'] for row in branches)} replies"
    assert largest in text
    assert largest in page


def test_trends_agree(used):
    counts = [row["count"] for row in used.rows("trend", "rust", "--by", "year")]
    page = used.serve().get("/trend?q=rust&by=year").text
    _, text = call(used, "trend", {"query": "rust", "by": "year"})
    assert sum(counts) > 0
    assert counts == [int(count) for count in re.findall(r"<td><a [^>]*>(\d+)</a>", page)]
    assert counts == [int(count) for count in re.findall(r"\| rust: (\d+)", text)]


def test_articles_and_status_agree(synced):
    server = synced.serve()
    sentence = synced.rows("article", 9)[0]["text"].splitlines()[-1].strip()
    assert sentence in server.get("/article?id=9").text
    assert sentence in call(synced, "article", {"id": 9})[1]
    [day] = synced.rows("status", "2024-05-01")
    assert f"{day['stories']} stories, {day['comments']} comments" in server.get("/status?date=2024").text
    line = f"{day['coverage']} | {day['stories']} stories | {day['comments']} comments"
    assert line in call(synced, "status", {"date": "2024-05-01"})[1]


def test_feeds_and_catchup_agree(synced):
    server = synced.serve()
    assert synced.ids("feed", "top") == row_ids(server.get("/feed/top")) != []
    assert synced.ids("catchup", "--since", "2024") == row_ids(server.get("/catchup?since=2024")) != []


@pytest.mark.parametrize(
    ("path", "tool", "arguments", "words"),
    [
        ("/trend?q=a&q=story:9", "trend", {"query": ["a", "story:9"]}, "about comments and some are not"),
        (
            "/search?q=a&min_points=x",
            "search",
            {"query": "a", "min_points": "x"},
            "min_points needs a whole number",
        ),
        (
            "/search?q=a&loose=1&exact=1",
            "search",
            {"query": "a", "loose": True, "exact": True},
            "cannot be used with loose",
        ),
        (
            "/search?q=a&since=2024&until=2020",
            "search",
            {"query": "a", "since": "2024", "until": "2020"},
            "is after until",
        ),
        ("/item?id=9&in=all", "thread", {"id": 9, "in": "all"}, "'in'; it takes"),
        ("/answers?q=what+is+it", "answers", {"query": "what is it"}, "no word that says what it is about"),
        ("/top/sites?in=articles", "top", {"list": "sites", "in": "articles"}, "in value 'articles'"),
    ],
)
def test_a_mistake_is_worded_without_flags(archive, path, tool, arguments, words):
    page = archive.serve().get(path)
    is_error, text = call(archive, tool, arguments)
    assert (page.status, is_error) == (400, True)
    for said in (page.text[page.text.index("<main") :], text):
        assert words in said
        assert "--" not in said


def test_a_page_ignores_names_that_no_operation_has(archive):
    server = archive.serve()
    assert (
        row_ids(server.get("/search?q=rust&utm_source=x&format=csv"))
        == row_ids(server.get("/search?q=rust"))
        != []
    )
