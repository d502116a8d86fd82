"""The pages at a phone's size, by touch, with and without their server."""

import pytest
from browsing import PHONE, eventually, item, read_ids, row_ids, serious_violations
from conftest import DAY, MAY_DAY, comment, story
from playwright.sync_api import expect

DAY_PAGE = "/day/2024-05-01"
SMALL_TARGETS = """() => [
  ...document.querySelectorAll("a, button, summary, select, input:not([type=hidden])")]
  .filter((target) => target.checkVisibility())
  .filter((target) => !target.closest(".text, .skip, h1, .aside, .notice p, .row"))
  .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map((target) => target.outerHTML)"""


def stop(server):
    server.process.terminate()
    server.process.wait()


def restart(archive, server, *flags):
    return archive.serve("--listen", f"127.0.0.1:{server.port}", *flags)


def keep(page):
    page.get_by_role("button", name="Keep on this device").tap()
    expect(page.locator("#toast")).to_contain_text("Kept ")


def tap_middle(page, locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def expect_at(page, id, top=0):
    """Scrolling goes by whole pixels, and layout does not."""
    eventually(page, lambda: abs(item(page, id).bounding_box()["y"] - top) <= 1, True)


def star(page, id):
    return item(page, id).get_by_role("button", name="Bookmark").first


@pytest.fixture
def long_thread(new_archive):
    """Three branches, from 10, 30 and 50, each a chain of twelve."""
    chains = [
        comment(first + step, first + step - 1 if step else 1, "word " * 60)
        for first in (10, 30, 50)
        for step in range(12)
    ]
    return new_archive().add([story(1, "Long", score=9, descendants=36), story(2, "Short"), *chains])


def test_keep_a_day_read_and_bookmark_without_the_server_and_find_that_in_the_command_line(synced, open_page):
    server = synced.serve()
    page = open_page(server, DAY_PAGE, **PHONE)
    keep(page)
    stop(server)

    page.reload()
    expect(page.locator("#age")).to_contain_text("kept just now")
    tap_middle(page, item(page, 9).locator(".title"))
    expect(item(page, 14)).to_be_visible()
    star(page, 9).tap()
    for _ in range(2):
        star(page, 13).tap()
    eventually(page, lambda: "read" in item(page, 13).get_attribute("class"), True)
    page.get_by_role("link", name="Saved article").tap()
    expect(page.locator(".reading")).to_contain_text("One file holds the index")
    assert page.goto("/status").status == 503
    expect(page.get_by_role("heading", name="The server is out of reach")).to_be_visible()
    expect(page.locator("#waiting")).to_contain_text("New bookmarks: 2")
    assert serious_violations(page) == []
    page.get_by_role("link", name="1 May 2024").tap()
    expect(star(page, 9)).to_have_attribute("aria-pressed", "true")
    expect(item(page, 9).locator(".seen")).to_be_visible()
    assert (synced.ids("bookmarks"), read_ids(synced)) == ([], [])

    restart(synced, server)
    steps = ["removed bookmark 13", "added bookmark 13", "added bookmark 9"]
    eventually(page, lambda: [row["change"] for row in synced.rows("undo", "--list")], steps)
    assert (synced.ids("bookmarks"), {9, 13} <= set(read_ids(synced))) == ([9], True)

    page.goto("/kept")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove all").tap()
    expect(page.get_by_text("Nothing is kept.")).to_be_visible()
    assert page.evaluate("caches.keys()") == []


def test_a_write_that_is_refused_later_is_told_and_waits(archive, open_page):
    server = archive.serve()
    page = open_page(server, DAY_PAGE, **PHONE)
    stop(server)
    star(page, 9).tap()
    expect(page.locator("#toast")).to_contain_text("saved on this device")
    refusing = restart(archive, server, "--read-only")
    expect(page.get_by_role("alert")).to_contain_text("--read-only")
    stop(refusing)
    restart(archive, server)
    page.reload()
    eventually(page, lambda: archive.ids("bookmarks"), [9])


def test_waiting_marks_outlast_a_new_token(archive, open_page):
    server = archive.serve()
    page = open_page(server, "/item?id=9", **PHONE)
    stop(server)
    star(page, 9).tap()
    expect(page.locator("#toast")).to_contain_text("saved on this device")
    page.goto("about:blank")
    for token in (archive.folder / ".local/state/hnarchive/tokens").iterdir():
        token.unlink()
    renewed = restart(archive, server)
    page.goto(server.private_url + "/item?id=9")
    page.get_by_label("Token").fill(renewed.token)
    page.get_by_role("button", name="Enter").tap()
    eventually(page, lambda: archive.ids("bookmarks"), [9])


def test_a_kept_copy_shows_the_marks_that_its_page_last_had(archive, open_page):
    del archive.environment["HNARCHIVE_NOW"]
    server = archive.serve()
    page = open_page(server, DAY_PAGE, **PHONE)
    keep(page)
    archive.run("bookmarks", "add", 12)
    page.reload()
    eventually(
        page, lambda: page.evaluate("Object.keys(localStorage).some((key) => /shown/.test(key))"), True
    )
    stop(server)
    page.reload()
    expect(page.locator("#age")).to_be_visible()
    expect(star(page, 12)).to_have_attribute("aria-pressed", "true")


def test_two_devices_keep_each_others_folds(long_thread):
    server = long_thread.serve()
    for at, folded, opened in [(3000, "10 30", ""), (2000, "50", ""), (4000, "", "30")]:
        place = {"id": 1, "newest": 61, "top": 1, "folded": folded, "opened": opened}
        assert server.post("/place", place | {"device": f"d{at}", "at": MAY_DAY * 1000 + at}).status < 300
    assert server.get("/item?id=1").text.count("<details><summary aria-label") == 2


def test_a_full_device_is_told_and_loses_neither_a_mark_nor_an_earlier_list(archive, open_page):
    server = archive.serve()
    page = open_page(server, DAY_PAGE, **PHONE)
    keep(page)
    used = page.evaluate("navigator.storage.estimate()")["usage"]
    quota = {"origin": server.private_url, "quotaSize": used * 1.5}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.get_by_role("button", name="Keep on this device").tap()
    expect(page.get_by_role("alert")).to_contain_text("This device is full")
    eventually(page, lambda: len(page.evaluate("caches.keys()")), 1)

    stop(server)
    page.reload()
    page.evaluate("""() => { for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try { localStorage.setItem(key, "x".repeat(size)) } catch { size >>= 1 } } }""")
    star(page, 9).tap()
    expect(page.get_by_role("alert")).to_contain_text("Keep this page open")
    restart(archive, server)
    eventually(page, lambda: archive.ids("bookmarks"), [9])


def test_where_a_browser_keeps_nothing_the_file_is_offered(archive, open_page):
    page = open_page(archive.serve(), "/keys", **PHONE)
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.goto(DAY_PAGE)
    expect(page.get_by_role("link", name="Keeping needs HTTPS")).to_be_visible()
    expect(page.get_by_role("button", name="Keep on this device")).to_have_count(0)
    page.get_by_text("Download").tap()
    with page.expect_download() as download:
        page.get_by_role("link", name="EPUB").tap()
    assert download.value.suggested_filename == "hacker-news-2024-05-01.epub"


def test_the_bar_leads_through_a_thread_and_on_to_the_next_story(long_thread, open_page):
    page = open_page(long_thread.serve(), DAY_PAGE, **PHONE)
    tap_middle(page, item(page, 1))
    expect(page.get_by_role("button", name="Next new comment")).to_be_disabled()
    for id in (10, 30):
        page.get_by_role("button", name="Next top-level comment").tap()
        expect_at(page, id)
    item(page, 39).evaluate("item => scrollBy(0, item.getBoundingClientRect().top + 30)")
    expect(item(page, 39).locator(".level").first).to_have_text("level 10")
    assert item(page, 39).bounding_box()["x"] > item(page, 38).bounding_box()["x"]
    page.get_by_role("button", name="Parent comment").tap()
    expect_at(page, 38)

    page.get_by_role("link", name="Back to the list").tap()
    page.wait_for_url("**" + DAY_PAGE)
    long_thread.add([comment(70, 12, "Late"), comment(71, 52, "Later")])
    page.reload()
    expect(item(page, 1).locator(".new")).to_have_text("2 new")
    tap_middle(page, item(page, 1))
    expect_at(page, 38)
    for id in (71, 70):
        page.get_by_role("button", name="Next new comment").tap()
        expect(item(page, id)).to_be_focused()
    page.get_by_role("link", name="Next story Short").tap()
    page.wait_for_url("**/item?id=2")


def test_a_header_or_a_rail_folds_and_another_browser_finds_it_so(long_thread, open_page):
    server = long_thread.serve()
    page = open_page(server, "/item?id=1", **PHONE)
    header = item(page, 10).locator("header").first.bounding_box()
    page.touchscreen.tap(header["x"] + header["width"] - 110, header["y"] + 22)
    expect(item(page, 11)).to_be_hidden()
    item(page, 33).evaluate("item => scrollBy(0, item.getBoundingClientRect().top)")
    page.touchscreen.tap(item(page, 31).bounding_box()["x"] + 4, 200)
    expect(item(page, 32)).to_be_hidden()
    eventually(page, lambda: 'data-place="31"' in server.get("/item?id=1").text, True)

    other = open_page(server, "/item?id=1")
    expect_at(other, 31)
    assert [item(other, id).is_visible() for id in (11, 31, 32)] == [False, True, False]


def test_lists_start_near_the_top_and_targets_are_large(synced, open_page):
    synced.run("bookmarks", "add", 9, "--tag", "databases")
    synced.environment["HNARCHIVE_NOW"] = str(MAY_DAY + 9 * DAY)
    page = open_page(synced.serve(), "/keys", **PHONE)
    for path in ("/", DAY_PAGE, "/feed/top", "/catchup", "/bookmarks", "/search?q=rust", "/item?id=9"):
        page.goto(path)
        assert page.locator(".row, .story").first.bounding_box()["y"] <= 200, path
        assert page.evaluate(SMALL_TARGETS) == [], path


def test_a_list_keeps_its_place(new_archive, open_page):
    stories = [
        story(
            id, f"Story {id}", time=MAY_DAY - (400 - id) // 20 * DAY, score=id, url=f"https://s{id}.example/"
        )
        for id in range(1, 401)
    ]
    page = open_page(new_archive().add(stories).serve(), "/", **PHONE)
    eventually(page, lambda: page.evaluate("void scrollBy(0, 9999)") or 200 in row_ids(page), True)
    item(page, 200).evaluate("row => scrollBy(0, row.getBoundingClientRect().top - 100)")

    def is_in_place():
        expect(item(page, 200)).to_be_in_viewport()
        expect_at(page, 200, top=100)

    page.reload()
    is_in_place()
    tap_middle(page, item(page, 199))
    page.wait_for_url("**/item?id=199")
    page.go_back()
    is_in_place()
    star(page, 198).tap()
    page.locator("#toast").get_by_role("link", name="Tag").tap()
    page.get_by_label("Tags").fill("later")
    page.get_by_role("button", name="Save").tap()
    is_in_place()
    star(page, 197).focus()
    page.keyboard.press("m")
    page.get_by_role("button", name="Mute site:s197.example").tap()
    is_in_place()
    assert 197 not in row_ids(page)


def test_text_size_and_theme_can_be_chosen_and_last(archive, open_page):
    page = open_page(archive.serve(), DAY_PAGE, color_scheme="light", **PHONE)
    page.get_by_text("More", exact=True).tap()
    page.get_by_label("Text size").select_option("Text 200%")
    page.get_by_label("Theme").select_option("Dark")
    page.goto("/item?id=9")
    expect(page.locator("body")).to_have_css("font-size", "32px")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 24, 27)")
    assert serious_violations(page) == []


def test_catchup_counts_and_marks_a_day(archive, open_page):
    page = open_page(archive.serve(), "/catchup?min_points=600", **PHONE)
    expect(page.locator("h1")).to_have_text("Catch-up 2 unread")
    page.get_by_role("button", name="Mark read").first.tap()
    eventually(page, lambda: read_ids(archive), [9])


def test_a_saved_article_opens_where_it_was_left(synced, open_page):
    page = open_page(synced.serve(), "/article?id=9", **PHONE)
    page.evaluate("scrollTo(0, 200)")
    page.goto(DAY_PAGE)
    page.goto("/article?id=9")
    eventually(page, lambda: abs(page.evaluate("scrollY") - 200) <= 1, True)
