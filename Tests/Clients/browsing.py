"""Chromium, signed in to a server."""

import shutil
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = [
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost",
            "--no-proxy-server",
        ]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def open_page(browser):
    contexts, complaints = [], []

    def open_page(server, path, **options):
        contexts.append(browser.new_context(base_url=server.private_url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and complaints.append(line.text))
        page.goto(server.with_token("/keys"), wait_until="commit")
        page.wait_for_url(server.private_url + "/keys")
        page.goto(path)
        return page

    expect.set_options(timeout=20000)
    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


def item(page, id):
    return page.locator(f'[id="{id}"]')


def row_ids(page):
    return [int(id) for id in page.locator(".row").evaluate_all("rows => rows.map(row => row.id)")]


def eventually(page, read, wanted):
    deadline = time.monotonic() + 20
    while read() != wanted and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    assert read() == wanted


def read_ids(archive):
    return sorted(archive.ids("search", "is:read", "--in", "all", "--limit", 0))


def serious_violations(page):
    violations = Axe().run(page).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
