"""A list with its threads and articles, as one file."""

import io
import re
import shutil
import subprocess
import urllib.request
import zipfile
from xml.etree import ElementTree

import pytest
from conftest import DAY, MAY_DAY, comment, story
from playwright.sync_api import expect

XHTML = "{http://www.w3.org/1999/xhtml}"
SCRIPT = "<script>window.wasRun=1</script><img src=x onerror=window.wasRun=1>]]><!-- &bogus; &#0; &#xFFFE;"
CONTROLS = "\x00\x01\x0b\x1b[31m\x7f\x85\ufffe\uffff\u202e\ud800"
ADDRESSES = [
    *(
        "https://a.example/a|b{c}^`\\%zz%4#x#y[1]",
        "http://under_score.example/",
        "https://bücher.example/ü?ö",
    ),
    *(
        "http://[::1]:80/",
        "http://a.example:port/",
        "HTTP://me@a.example",
        "http://-.example",
        "http://1.2.3/",
    ),
    *("javascript:window.wasRun=1", "data:text/html,x", "../../mimetype", "#nowhere", "https://a.example?x#"),
]


def pages_of(book):
    """In reading order."""
    with zipfile.ZipFile(book) as files:
        assert files.testzip() is None
        names = re.findall(r'idref="([^"]*)"', files.read("package.opf").decode())
        return {name: ElementTree.fromstring(files.read(name)) for name in names}


def text_of(pages):
    return " ".join("".join(page.find(XHTML + "body").itertext()) for page in pages.values())


def write(archive, name, *words):
    archive.run(*words, "--output", archive.folder / name)
    return archive.folder / name


@pytest.fixture
def hostile(new_archive):
    links = "".join(f'<a href="{address}">link</a> ' for address in ADDRESSES)
    escaped = SCRIPT.replace("&", "&amp;").replace("<", "&lt;")
    text = f"odd {escaped}{CONTROLS}<p><i><pre><code>open{links}</b></div><a href=>"
    stories = [
        story(id, f"odd {SCRIPT}{CONTROLS}", url=address, by=SCRIPT + CONTROLS, text=text, descendants=1)
        for id, address in enumerate(ADDRESSES, 1)
    ]
    chain = [comment(id, id - 1 if id > 100 else 1, text + links, by=SCRIPT) for id in range(100, 300)]
    others = [
        story(20, ""),
        story(21, " "),
        comment(300, 999, "odd orphan"),
        comment(301, 1, "odd", dead=True),
    ]
    archive = new_archive().add(stories + chain + others)
    archive.run("bookmarks", "add", 1, 2, 20, 21, 299, 300, 301, 5000, "--note", SCRIPT, "--tag", "<t>")
    archive.run("bookmarks", "add", *range(3, len(ADDRESSES) + 1))
    return archive


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="epubcheck is not installed")
def test_epubcheck_passes_on_broken_markup_controls_and_scripts(hostile):
    book = write(hostile, "odd.epub", "bookmarks", "export", "--with-comments")
    checked = subprocess.run(
        ["java", "-jar", shutil.which("epubcheck"), "--failonwarnings", book], capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stderr[:3000]
    pages = pages_of(book)
    assert SCRIPT in text_of(pages)
    assert "story-1-2.xhtml" in pages
    assert not [
        tag
        for page in pages.values()
        for tag in ("script", "img")
        if page.find(f".//{XHTML}{tag}") is not None
    ]


def test_one_page_runs_no_script_and_folds_without_one(hostile, browser):
    file = write(hostile, "odd.html", "day", "2024-05-01", "--with-comments")
    with browser.new_page() as page:
        page.goto(file.as_uri())
        assert (page.evaluate("window.wasRun"), page.locator("script, img, [onerror]").count()) == (None, 0)
        targets = page.locator("a[href^='#']").evaluate_all("links => links.map(link => link.hash.slice(1))")
        assert page.evaluate("ids => ids.filter(id => !document.getElementById(id))", targets) == []
        page.locator("[id='100'] > summary").click()
        expect(page.locator("[id='101']")).to_be_hidden()


def test_a_book_has_the_list_then_each_article_and_thread_and_skips_branches(synced):
    pages = pages_of(write(synced, "day.epub", "day", "2024-05-01", "--with-comments"))
    assert list(pages) == ["list.xhtml", *(f"story-{id}.xhtml" for id in synced.ids("day", "2024-05-01"))]
    assert "One file holds the index" in "".join(pages["story-9.xhtml"].itertext())
    comments = [each for each in pages["story-9.xhtml"].iter(XHTML + "div") if each.get("id")]
    onward = {each.get("id"): each[0][-1].get("href") for each in comments}
    assert onward == {"13": "story-9.xhtml#10"} | dict.fromkeys(["10", "11", "14"], list(pages)[2])


def test_each_list_takes_its_threads_along(synced):
    wanted = ["One file holds the index", synced.rows("show", 14, "--plain")[-1]["plain_text"][:20]]
    for command in ("day 2024", "feed top", "search cluster", "catchup", "show 1 9", "answers snapshot"):
        for format in ("html", "markdown", "epub"):
            file = write(synced, "book", *command.split(), "--with-comments", "--format", format)
            text = text_of(pages_of(file)) if format == "epub" else file.read_text()
            assert [words for words in wanted if words not in text] == [], (command, format)


def test_a_book_says_what_the_archive_lacks(new_archive):
    archive = new_archive().add([story(1, "Bare", url="https://a.example/", descendants=3)])
    done = archive.attempt("day", "2024-05-01", "--with-comments", "--format", "markdown")
    for words in (
        "thread not archived, article not saved",
        "The article is not saved",
        "lacks comments of 1 story",
    ):
        assert words in done.stdout
    assert ("hnarchive sync 1\n" in done.stderr, "hnarchive sync --articles 1\n" in done.stderr) == (
        True,
        True,
    )


def test_limits_keep_the_first_branches_and_what_the_list_names(new_archive):
    tops = [comment(id, 1, "top") for id in range(10, 20)]
    archive = new_archive().add(
        [story(1, "One"), *tops, comment(20, 10, "reply"), comment(21, 19, "deep needle")]
    )

    def comments(*words):
        page = archive.run(*words, "--with-comments", "--format", "html")
        return [int(id) for id in re.findall(r'<details id="(\d+)"', page)]

    assert comments("show", 1, "--depth", 1) == list(range(10, 20))
    assert comments("day", "2024", "--max-comments", 6) == [10, 20, 11, 12, 13, 14]
    assert comments("search", "--in", "comments", "needle", "--max-comments", 1) == [10, 19, 21]
    assert archive.ids("show", 1, "--max-comments", 2) == [1, 10, 11]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("day --with-comments", "needs --format html, markdown or epub"),
        ("day --with-comments --format csv", "needs --format html, markdown or epub"),
        ("day --depth 1 --format html", "--depth needs --with-comments"),
        ("bookmarks export --with-comments --depth 1", "--depth needs --format epub"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(archive, words, message):
    done = archive.attempt(*words.split())
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_each_lists_button_downloads_it(synced):
    synced.run("bookmarks", "add", 9)
    server = synced.serve("--read-only")
    for path in (
        "/",
        "/feed/top",
        "/catchup",
        "/bookmarks",
        "/search?q=cluster",
        "/answers?q=snapshot",
        "/item?id=9",
    ):
        link = re.search(r'href="(/download[^"]*epub)"', server.get(path).text)[1].replace("&amp;", "&")
        request = urllib.request.Request(
            server.url + link, headers={"Authorization": "Bearer " + server.token}
        )
        with urllib.request.urlopen(request) as reply:
            assert "story-9.xhtml" in pages_of(io.BytesIO(reply.read())), path


def test_articles_are_saved_for_all_that_catchup_lists(new_archive):
    archive = new_archive()
    link = archive.link_to_an_article()
    archive.add([story(id, "Far", url=link, score=500, time=MAY_DAY - (7 - id) * DAY) for id in range(1, 8)])
    sync = ("sync", "--articles", "--articles-allow-private", "true")
    assert "2 of 2 stories are ready" in archive.run(*sync, "--since", "2024-04-30")
    assert "7 of 7 stories are ready" in archive.run(*sync)


def test_a_limit_of_no_comments_means_all(archive):
    words = ("show", 9, "--with-comments", "--format", "markdown")
    assert archive.run(*words, "--max-comments", 0) == archive.run(*words)
