"""Takes a server's address and a file, and draws a day on a wide screen beside a thread on a phone."""

from __future__ import annotations

import base64
import shutil
import sys
from typing import Any

from playwright.sync_api import sync_playwright

HEIGHT = 620
FRAME = "margin: 0 8px; border: 1px solid #8886; border-radius: 12px"


def picture(browser: Any, start: str, target: str, width: int, theme: str) -> str:
    page = browser.new_page(
        viewport={"width": width, "height": HEIGHT}, color_scheme=theme, is_mobile=True, device_scale_factor=2
    )
    page.goto(start, wait_until="commit")
    page.wait_for_url("http://*.localhost:*/")
    page.goto(page.url + target)
    encoded = base64.b64encode(page.screenshot()).decode()
    return f'<img width={width} style="{FRAME}" src="data:image/png;base64,{encoded}">'


with sync_playwright() as playwright:
    start, path = sys.argv[1:]
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    day = picture(chromium, start, "day/2024-05-01?min_points=100", 760, "light")
    thread = picture(chromium, start, "item?id=9", 360, "dark")
    sheet = chromium.new_page(viewport={"width": 1156, "height": HEIGHT + 2}, device_scale_factor=1.25)
    sheet.set_content(f'<body style="margin: 0; display: flex">{day}{thread}')
    sheet.screenshot(path=path, omit_background=True)
