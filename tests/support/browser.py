"""A real browser opens the pages that cardcli writes."""

import re
import shutil

import pytest

from tests.support import PATIENCE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SIGNS = str.maketrans("♠♥♦♣", "SHDC", "\n")


@pytest.fixture
def page():
    """As narrow as a phone. It must have no error, and ask for no other file."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, timeout=1000 * PATIENCE)
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.set_default_timeout(1000 * PATIENCE)
        seen = []
        page.on("pageerror", lambda error: seen.append(error))
        page.on("request", lambda request: seen.append(request))
        yield page
        assert len(seen) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        browser.close()


def shown(root, selector):
    return [text.translate(SIGNS) for text in root.locator(selector).all_inner_texts()]


def move_shown(root):
    return int(re.match(r"Move (\d+)", shown(root, ".status")[0])[1])
