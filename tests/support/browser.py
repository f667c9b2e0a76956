"""A real browser opens the pages that cardcli writes."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import PATIENCE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SIGNS = str.maketrans("♠♥♦♣", "SHDC", "\n")
PHONE = {"width": 360, "height": 700}
DESKTOP = {"width": 1200, "height": 800}


@pytest.fixture(scope="module")
def browser():
    """The tests of a file share it. No others may, since it holds this thread's event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, timeout=1000 * PATIENCE)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """It starts as narrow as a phone. It must have no error, and ask for no other file."""
    page = browser.new_page(viewport=PHONE)
    page.set_default_timeout(1000 * PATIENCE)
    errors = []
    files = set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: files.add(request.url.partition("#")[0]))
    yield page
    width = page.evaluate("document.documentElement.scrollWidth")
    page.close()
    assert not errors
    assert len(files) == 1
    assert width <= page.viewport_size["width"]


def visit(page, path, link=""):
    """Load the page afresh, as from a link in a message."""
    page.goto("about:blank")
    page.goto(Path(path).resolve().as_uri() + link)


def shown(root, selector):
    """Return the text of each such element, with letters for the suits."""
    return [text.translate(SIGNS) for text in root.locator(selector).all_inner_texts()]


def move_shown(root):
    return int(re.match(r"Move (\d+)", shown(root, ".status")[0])[1])


def is_in_sight(element):
    """Return whether the element is in the window, with nothing drawn over its middle."""
    return element.evaluate("""element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def brightness(element, part):
    """Return the mean of red, green and blue in a colour of its style, from 0 to 255."""
    colour = element.evaluate("(element, part) => getComputedStyle(element)[part]", part)
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3
