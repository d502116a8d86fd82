import http.server
import threading

import pytest
from browsing import eventually, item, read_ids, row_ids, serious_violations
from conftest import DAY, MAY_DAY, comment, fixture_items, story
from playwright.sync_api import expect

PAGES = [
    *("/", "/day/2024-05-01?min_points=100", "/feed/top", "/catchup", "/bookmarks", "/bookmarks/edit?id=9"),
    *("/watches", "/mutes?id=9", "/search", "/search?q=rust&in=all", "/search?q=rusk+async", "/keys"),
    *("/trend?q=rust&q=sqlite", "/item?id=9", "/item?id=11", "/item?id=22", "/item?id=999"),
    *("/user?id=user_ivy", "/article?id=9", "/related?id=1", "/status"),
    *(
        "/answers",
        "/answers?q=sqlite+snapshot",
        "/item?id=9&outline=1",
        "/kept",
        "/search?q=rust+type:story&count=1",
    ),
]
SCRIPT = "<script>window.wasRun=1</script><img src=x onerror=window.wasRun=1>\"'><svg onload=window.wasRun=1>"


def test_type_open_fold_bookmark_and_find_it_in_the_command_line(archive, open_page):
    page = open_page(archive.serve(), "/")
    page.keyboard.press("s")
    for typed in ("s", "sq", "sql"):
        page.keyboard.press(typed[-1])
        eventually(page, lambda: row_ids(page), archive.ids("search", "--prefix", typed))
        page.wait_for_url(f"**/search?q={typed}&prefix=1")
    expect(item(page, 9).locator("mark")).to_have_text("SQLite")

    item(page, 9).get_by_role("link", name="4 comments").click()
    expect(item(page, 11).locator(".submitter")).to_have_text("submitter")
    item(page, 10).locator("summary").first.click()
    expect(item(page, 14)).to_be_hidden()
    expect(item(page, 10).get_by_text("2 replies folded")).to_be_visible()
    item(page, 13).get_by_role("button", name="Bookmark").click()
    expect(item(page, 13).get_by_role("button", name="Bookmark")).to_have_attribute("aria-pressed", "true")
    assert archive.ids("bookmarks") == [13]

    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("sql")
    expect(item(page, 9)).to_be_visible()


def test_back_from_a_search_gives_the_page_that_it_covered(archive, open_page):
    page = open_page(archive.serve(), "/day/2024?limit=99", viewport={"width": 400, "height": 400})
    before = row_ids(page)
    page.evaluate("scrollTo(0, 500)")
    page.keyboard.type("stide")
    eventually(page, lambda: row_ids(page), [7])
    item(page, 7).get_by_role("button", name="Bookmark").click()
    expect(item(page, 7).locator(".star")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    eventually(page, lambda: (row_ids(page), page.evaluate("scrollY")), (before, 500))
    expect(item(page, 7).locator(".star")).to_have_attribute("aria-pressed", "true")


def test_a_late_answer_is_never_shown(archive, open_page):
    page = open_page(archive.serve(), "/search")
    held = []
    page.route(lambda url: "q=t&" in url, lambda route: held.append(route))
    page.get_by_role("searchbox").press("t")
    eventually(page, lambda: len(held), 1)
    page.keyboard.type("ide")
    eventually(page, lambda: row_ids(page), [7])
    held[0].continue_()
    page.wait_for_timeout(300)
    assert row_ids(page) == [7]


def test_when_typing_pauses_the_exact_hits_follow(new_archive, open_page):
    texts = {id: "other" if id > 8700 else "kiln" for id in range(2, 9001)} | {8700: "kilowatt"}
    archive = new_archive().add([story(1, "Story"), *(comment(id, 1, text) for id, text in texts.items())])
    page = open_page(archive.serve(), "/search?in=comments")
    held = []

    def hold_exact(route):
        held.append(route) if route.request.headers["x-search-pass"] == "helpful" else route.continue_()

    page.route(lambda url: "q=kil&" in url, hold_exact)
    page.get_by_role("searchbox").fill("kil")
    eventually(page, lambda: (row_ids(page)[:1], len(held)), ([8699], 1))
    page.keyboard.press("ArrowDown")
    held[0].continue_()
    eventually(page, lambda: row_ids(page)[:2], [8700, 8699])
    expect(item(page, 8699)).to_be_focused()


def test_a_slip_gets_its_correction_and_a_dead_server_is_named(archive, open_page):
    server = archive.serve()
    page = open_page(server, "/search")
    page.get_by_role("searchbox").press_sequentially("lighthuose log")
    eventually(page, lambda: row_ids(page), [5])
    server.process.terminate()
    server.process.wait()
    page.keyboard.type("x")
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    assert row_ids(page) == []


def test_a_comment_is_read_once_it_has_been_on_screen(new_archive, open_page):
    # In any font, the first comment fits on the screen and the twentieth is far from both ends.
    archive = new_archive().add([story(1, "Long"), *(comment(id, 1, "word " * 60) for id in range(2, 42))])
    server = archive.serve()
    server.get("/item?id=1")
    assert read_ids(archive) == []

    page = open_page(server, "/item?id=1")
    eventually(page, lambda: read_ids(archive)[:2], [1, 2])
    page.keyboard.press("G")
    eventually(page, lambda: read_ids(archive)[-1], 41)
    assert 20 not in read_ids(archive)
    expect(page.locator(".new")).to_have_count(0)

    page.goto("/status")
    archive.add([comment(42, 20, "Late")])
    page.goto("/item?id=1")
    expect(item(page, 42).locator(".new")).to_have_text("new")
    expect(page.locator(".new")).to_have_count(1)
    expect(item(page, 21).get_by_role("img", name="unread")).to_have_count(1)
    expect(item(page, 2).get_by_role("img", name="unread")).to_have_count(0)


def test_the_readers_keys(archive, open_page):
    page = open_page(archive.serve(), "/day/2024-05-01?min_points=300")
    page.keyboard.type("jjfu")
    eventually(page, lambda: (archive.ids("bookmarks"), read_ids(archive)), ([12], [12]))
    page.keyboard.press("k")
    page.keyboard.press("Enter")
    page.wait_for_url("**/item?id=9")
    page.keyboard.type("jjn")
    expect(item(page, 10)).to_be_focused()
    page.keyboard.type("jh")
    expect(item(page, 14)).to_be_hidden()
    page.keyboard.type("hL")
    expect(item(page, 10)).to_be_focused()
    expect(item(page, 14)).to_be_visible()
    page.keyboard.press("]")
    page.wait_for_url("**/item?id=12")


def test_days_have_no_end(new_archive, open_page):
    stories = [
        story(id, f"Story {id}", time=MAY_DAY - (200 - id) // 20 * DAY, score=id) for id in range(1, 201)
    ]
    page = open_page(new_archive().add(stories).serve(), "/")

    def after_scrolling():
        page.keyboard.press("End")
        return row_ids(page)

    eventually(page, after_scrolling, list(range(200, 0, -1)))


def test_reading_searching_and_marking_need_no_script(archive, open_page):
    page = open_page(archive.serve(), "/", java_script_enabled=False)
    page.get_by_role("searchbox").fill("cluster")
    page.keyboard.press("Enter")
    item(page, 9).get_by_role("button", name="Bookmark").click()
    page.wait_for_url("**/search?q=cluster#9")
    item(page, 9).get_by_role("link", name="4 comments").click()
    item(page, 10).locator("summary").first.click()
    expect(item(page, 11)).to_be_hidden()
    page.get_by_role("button", name="Mark all read").click()
    expect(page.get_by_role("button", name="Mark all read")).to_have_count(0)
    assert (archive.ids("bookmarks"), read_ids(archive)) == ([9], [9, 10, 11, 13, 14])


def test_a_bookmarks_note_outlasts_a_slip_of_the_finger(archive, open_page):
    page = open_page(archive.serve(), "/item?id=9")
    page.keyboard.press("e")
    page.get_by_label("Tags").fill("Databases, later")
    page.get_by_label("Note").fill("Two\nlines")
    page.get_by_role("button", name="Save").click()
    item(page, 9).get_by_role("button", name="Bookmark").click()
    expect(page.get_by_label("Note")).to_have_value("Two\nlines")
    assert [(row["tags"], row["note"]) for row in archive.rows("bookmarks")] == [
        (["databases", "later"], "Two\nlines")
    ]
    page.get_by_role("button", name="Remove the bookmark").click()
    page.wait_for_url("**/item?id=9#9")
    assert archive.ids("bookmarks") == []


def test_a_page_offers_to_undo_each_change_but_not_reading(archive, open_page):
    page = open_page(archive.serve(), "/item?id=9")
    item(page, 9).get_by_role("button", name="Bookmark").click()
    expect(page.locator("#toast")).to_contain_text("Added bookmark 9.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_have_text("Undone: added bookmark 9.")
    assert archive.ids("bookmarks") == []
    eventually(page, lambda: archive.ids("search", "is:read"), [9])
    page.keyboard.press("U")
    expect(page.locator("#toast")).to_have_text("There is nothing to undo.")


def test_catchup_marks_only_what_it_listed(archive, open_page):
    archive.run("watch", "add", "gears", "gears")
    archive.add([story(30, "More gears")])
    page = open_page(archive.serve(), "/catchup?min_points=600")
    assert row_ids(page) == [9, 1, 30]
    archive.add([story(31, "Late gears", score=900)])
    page.get_by_role("button", name="Mark these 3 as read").click()
    eventually(page, lambda: row_ids(page), [31, 31])


def test_watches_and_mutes_are_those_of_the_command_line(archive, open_page):
    page = open_page(archive.serve(), "/search?q=rust")
    page.get_by_role("link", name="Watch", exact=True).click()
    page.get_by_label("The watch's name").fill("c++")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing new.")).to_be_visible()
    assert [(row["name"], row["query"]) for row in archive.rows("watch", "list")] == [("c++", "rust")]

    page.goto("/mutes?id=9")
    expect(page.locator(".subject")).to_contain_text(archive.rows("show", 9)[0]["title"])
    page.get_by_role("button", name="Mute site:ivy.example").click()
    page.wait_for_url("**/item?id=9")
    assert archive.ids("search", "cluster") == []
    page.goto("/search?q=cluster&exact=1")
    page.get_by_role("link", name="Show", exact=True).click()
    expect(item(page, 9)).to_be_visible()


def test_a_trends_point_leads_to_its_search(archive, open_page):
    page = open_page(archive.serve(), "/trend?q=rust&by=year")
    page.locator(".chart.wide a").last.click()
    page.wait_for_url("**/search?*")
    assert row_ids(page) == archive.ids("search", "rust", "date:2024")


def test_an_empty_archive_and_an_unfetched_thread_say_what_to_do(new_archive, open_page):
    archive = new_archive()
    archive.use_stand_in(fixture_items())
    page = open_page(archive.serve("--read-only"), "/")
    expect(page.locator("main")).to_contain_text("hnarchive sync")
    expect(page.locator("main button")).to_have_count(0)

    page = open_page(archive.serve(), "/")
    page.get_by_role("button", name="Fetch the last three days").click()
    expect(item(page, 9)).to_contain_text("not archived")
    item(page, 9).get_by_role("link", name="4 comments").click()
    expect(page.locator(".notice p")).to_have_text("The comments are not archived.")
    archive.change_stand_in(latency=1)
    page.get_by_role("button", name="Fetch now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    archive.change_stand_in(latency=0)
    expect(item(page, 14)).to_be_visible()


def test_markup_and_script_show_as_text(new_archive, open_page):
    links = '<a href="javascript:window.wasRun=1">one</a> <a href="data:text/html,x">two</a>'
    escaped = SCRIPT.replace("<", "&lt;")
    items = [
        story(
            1, "odd " + SCRIPT, by=SCRIPT, url="javascript:window.wasRun=1", text=SCRIPT + links, score=500
        ),
        comment(
            2,
            1,
            f'odd {escaped}{SCRIPT}{links}<a href="https://a.example/&quot; onclick=&quot;x">',
            by=SCRIPT,
        ),
    ]
    archive = new_archive().add(items)
    archive.run("bookmarks", "add", 1, 2, "--tag", SCRIPT, "--note", "</textarea>" + SCRIPT)
    archive.run("watch", "add", "odd", SCRIPT)
    page = open_page(archive.serve(), "/keys")
    paths = ["/", "/item?id=1", "/item?id=2", "/bookmarks", "/bookmarks/edit?id=1", "/catchup", "/watches"]
    paths += ["/search?q=odd&in=all&full=1", "/mutes?id=2", "/related?id=1"]
    paths += [
        f"{start}{SCRIPT}" for start in ("/search?q=", "/trend?q=", "/user?id=", "/day/", "/feed/", "/")
    ]
    for path in paths:
        page.goto(path)
        assert page.evaluate("window.wasRun") is None
        assert page.locator("body script, main img, [onload], [onerror], [onclick]").count() == 0, path
        assert (
            page.locator("a:not([href^='/'], [href^='#'], [href^='https://'], [href*='.atom?'])").count() == 0
        ), path
    page.goto("/item?id=1")
    expect(page.locator("h1")).to_have_text("odd " + SCRIPT)
    expect(item(page, 2)).to_contain_text(SCRIPT)


@pytest.mark.parametrize(("theme", "width"), [("light", 1100), ("dark", 360)])
def test_every_page_fits_and_passes_axe(synced, open_page, theme, width):
    synced.run("bookmarks", "add", 9, 11, "--tag", "databases", "--note", "Try this")
    synced.run("mark", "read", 10, 12)
    synced.run("watch", "add", "rust", "rust")
    synced.run("mute", "add", "keyboard")
    server = synced.serve(*(["--read-only"] if theme == "dark" else []))
    page = open_page(server, "/keys", color_scheme=theme, viewport={"width": width, "height": 800})
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in PAGES:
        assert page.goto(path).status == (404 if path.endswith("999") else 200), path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert serious_violations(page) == [], path
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert [url for url in requested if not url.startswith(server.private_url)] == []
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")


def test_a_server_on_another_port_gets_no_cookie(archive, open_page):
    heard = []

    class Neighbour(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(str(self.headers))
            self.send_error(404)

    server = archive.serve()
    page = open_page(server, "/bookmarks")
    [cookie] = page.context.cookies()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        page.evaluate("port => { location.href = `http://127.0.0.1:${port}/` }", neighbour.server_port)
        eventually(page, lambda: heard != [], True)
        neighbour.shutdown()
    secrets = [server.token, cookie["value"], cookie["domain"]]
    assert [secret for secret in secrets if secret in "".join(heard)] == []


def test_a_link_to_the_printed_host_leads_a_signed_in_browser_on(archive, browser, open_page):
    server = archive.serve()
    page = open_page(server, "/")
    page.goto(server.url + "/item?id=9#11", wait_until="commit")
    page.wait_for_url(server.private_url + "/item?id=9#11")

    with browser.new_page() as stranger:
        assert stranger.goto(server.url + "/item?id=9").status == 401
        stranger.get_by_label("Token").fill(server.token)
        stranger.keyboard.press("Enter")
        expect(item(stranger, 11)).to_be_visible()


def test_a_browser_that_may_not_know_the_private_name_keeps_a_password(archive, browser):
    server = archive.serve()
    credentials = {"username": "me", "password": server.token}
    with browser.new_page(user_agent="Version/18.0 Safari/605.1.15", http_credentials=credentials) as page:
        page.goto(server.start_address)
        item(page, 9).get_by_role("link", name="4 comments").click()
        page.wait_for_url("**/item?id=9")
        item(page, 13).get_by_role("button", name="Bookmark").click()
        eventually(page, lambda: archive.ids("bookmarks"), [13])
        assert (page.url, page.context.cookies()) == (server.url + "/item?id=9", [])


def test_a_list_goes_on_after_a_restart_with_no_row_twice(new_archive, open_page):
    archive = new_archive().add([story(id, "Walrus", score=id) for id in range(1, 151)])
    server = archive.serve()
    page = open_page(server, "/search?q=walrus", viewport={"width": 400, "height": 300})
    server.process.terminate()
    server.process.wait()
    archive.serve("--listen", f"127.0.0.1:{server.port}")

    def after_scrolling():
        page.keyboard.press("End")
        return row_ids(page)

    eventually(page, after_scrolling, list(range(150, 0, -1)))
