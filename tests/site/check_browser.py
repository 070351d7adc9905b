"""The rendered site in real Chromium, with every outside request refused: `make check-site`."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

SITE = Path(os.environ.get("SITE", "_build/checked")).resolve()
PAGES = sorted(
    path.relative_to(SITE).as_posix()
    for path in [*SITE.glob("*.html"), *SITE.glob("chapters/*.html")]
)
PHONE = {"width": 390, "height": 800}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def home():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def tab(browser, home):
    faults = []

    def only_ours(route):
        if route.request.url.startswith(home):
            return route.continue_()
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    with browser.new_context(base_url=home) as context:
        context.route("**/*", only_ours)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.on("response", lambda answer: answer.ok or faults.append(f"missing: {answer.url}"))
        yield page
    assert not faults


def test_there_is_a_site():
    assert len(PAGES) > 25


@pytest.mark.parametrize("name", [name for name in PAGES if name != "index.html"])
def test_a_page_typesets_its_maths_and_fits_a_phone(tab, name):
    tab.set_viewport_size(PHONE)
    tab.goto(name)
    expect(tab.locator("article .math:not(:has(mjx-container))")).to_have_count(0)
    expect(tab.locator("mjx-merror")).to_have_count(0)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for alt in tab.locator("article img").evaluate_all("images => images.map(image => image.alt)"):
        assert " " in alt


def test_every_link_within_the_site_leads_somewhere():
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in SITE.rglob("*.html")}
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken = []
    for path in (SITE / name for name in PAGES):
        for link in (a["href"] for a in pages[path].select("a[href]") if "://" not in a["href"]):
            file, anchor = map(unquote, urldefrag(link))
            target = (path.parent / file).resolve() if file else path
            if not target.exists() or (anchor and anchor not in ids[target]):
                broken.append(f"{path.name}: {link}")
    assert not broken


def test_search_finds_a_chapter(tab):
    tab.goto("search.html?q=warping")
    expect(tab.locator("#search-results a[href*='li_2_curves']").first).to_be_visible()


def test_the_phone_menu_leads_to_a_chapter(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("chapters/index.html")
    tab.locator(".primary-toggle:visible").first.click()
    tab.locator("a[href='bai_4_merm.html']:visible").first.click()
    expect(tab.locator("article h1").last).to_contain_text("MERM")


def test_the_slider_moves_the_band(tab):
    tab.goto("chapters/li_2_curves.html")
    shown = tab.locator(".chooser [data-view]:visible")
    expect(shown).to_contain_text("At radius 0")
    tab.get_by_label("Radius").fill("3")
    expect(shown).to_contain_text("At radius 3")


def test_the_menus_choose_a_log_and_a_metric(tab):
    tab.goto("chapters/explorer.html")
    form = tab.locator(".chooser").first
    form.locator("select").nth(0).select_option(label="ciao")
    form.locator("select").nth(1).select_option(label="RCCP")
    expect(form.locator("[data-view]:visible")).to_contain_text("On ciao, the highest RCCP")


def test_a_solution_unfolds_and_a_chapter_downloads(tab):
    tab.goto("chapters/bai_1_lifetimes.html")
    solution = tab.locator(".tag_solution").first
    expect(solution.locator(".cell_output")).to_be_hidden()
    solution.locator("summary").first.click()
    expect(solution.locator(".cell_output")).to_be_visible()
    assert (
        SITE / "chapters" / tab.locator("a[href$='.ipynb']").first.get_attribute("href")
    ).exists()
