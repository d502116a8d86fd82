"""A search is narrowed by clicks, in a panel that never holds up its hits."""

import re

import pytest
from browsing import eventually, row_ids
from conftest import DAY, MAY_DAY, story
from playwright.sync_api import expect

YEAR = 366 * DAY


@pytest.fixture
def walruses(new_archive):
    return new_archive().add(
        [
            story(1, "Walrus tusks", time=MAY_DAY - 2 * YEAR, score=600, url="https://a.example/1"),
            story(
                2, "Show HN: Walrus", time=MAY_DAY - YEAR, score=150, url="https://b.example/2", by="user_elm"
            ),
            story(3, "Walrus diets", score=20, url="https://a.example/3"),
            story(4, "Walrus noises", score=2, url="https://a.example/4"),
            story(5, "Seals", score=900, url="https://a.example/5"),
        ]
    )


def test_each_control_adds_to_the_query_and_can_be_taken_off(walruses, open_page):
    page = open_page(walruses.serve(), "/search")
    panel, box = page.locator("#narrowing"), page.get_by_role("searchbox")
    box.press_sequentially("walr")
    expect(panel.locator("summary")).to_contain_text("4 matches")
    expect(panel.locator(".years a")).to_have_text(["20242", "20231", "20221"])
    expect(page.locator("#announcer")).to_have_text("4 matches, 4 hits shown. The first: Walrus tusks")
    for name, query, ids in [
        ("a.example 3", "site:a.example walr", [1, 3, 4]),
        ("10+", "site:a.example points:10.. walr", [1, 3]),
        ("500+", "site:a.example points:500.. walr", [1]),
        ("Take off points:500..", "site:a.example walr", [1, 3, 4]),
        ("2024 2", "site:a.example date:2024 walr", [3, 4]),
        ("Take off site:a.example", "date:2024 walr", [3, 4]),
        ("Take off date:2024", "walr", [1, 2, 3, 4]),
        ("Show HN", "type:show walr", [2]),
        ("user_elm 1", "type:show by:user_elm walr", [2]),
    ]:
        page.get_by_role("link", name=name, exact=True).click()
        expect(box).to_have_value(query)
        assert row_ids(page) == ids


def test_a_range_of_dates_replaces_the_querys_own(walruses, open_page):
    page = open_page(walruses.serve(), "/search?q=walrus+date:2024")
    expect(page.locator("#narrowing summary")).to_contain_text("2 matches")
    page.get_by_label("From").fill("2022-01-01")
    page.get_by_label("To", exact=True).fill("2023-12-31")
    page.get_by_role("button", name="Set the dates").click()
    expect(page.get_by_role("searchbox")).to_have_value("walrus date:2022-01-01..2023-12-31")
    assert row_ids(page) == [1, 2]
    page.get_by_text("Syntax").click()
    expect(page.get_by_text("Without a word")).to_be_visible()


def test_hits_do_not_wait_for_the_panel(walruses, open_page):
    page = open_page(walruses.serve(), "/search")
    held = []

    def hold_narrowing(route):
        held.append(route) if route.request.headers["x-search-pass"] == "narrowing" else route.continue_()

    page.route("**/search?q=*", hold_narrowing)
    page.get_by_role("searchbox").fill("walrus")
    eventually(page, lambda: (row_ids(page), len(held)), ([1, 2, 3, 4], 1))
    page.keyboard.type(" tusks")
    eventually(page, lambda: row_ids(page), [1])


def test_mutes_count_and_many_matches_are_still_all_in_the_years(new_archive):
    many = [
        story(id, "Walrus", time=MAY_DAY - YEAR * (id <= 500), by=f"user{id % 2}") for id in range(1, 20502)
    ]
    archive = new_archive().add([*many, story(20502, "Seal", by="muted"), story(20503, "Seal")])
    archive.run("mute", "add", "by:muted")
    server = archive.serve()

    def counts(query):
        page = server.get(f"/search?q={query}&count=1").text
        return re.findall(r"<span>([\w.]+)</span>(?:<svg.*?</svg>)?<span>([\d,]+)</span>", page)

    assert counts("seal") == [("2024", "1"), ("user_ivy", "1")]
    assert counts("walrus") == [("2024", "20,001"), ("2023", "500"), ("user0", "10,000"), ("user1", "10,000")]
