import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_renders_whole_and_fits_a_phone(page, name):
    page.goto(f"{name}.html")
    page.evaluate("MathJax.startup.promise.then(() => true)")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert page.locator("article .math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    broken = "images => images.filter(i => !i.naturalWidth || !i.alt).length"
    assert page.locator("article img").evaluate_all(broken) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("name", PAGES)
def test_every_link_within_the_site_arrives(site, name):
    path = site / f"{name}.html"
    assert parsed(path).select("link[rel~=icon]")  # or browsers ask for a favicon.ico
    for link in parsed(path).select("a[href], link[rel~=icon]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), link["href"]
            assert not url.fragment or parsed(target).find(id=unquote(url.fragment)), link["href"]


def test_pages_and_site_are_small(site):
    sizes = {path: path.stat().st_size for path in site.rglob("*")}
    assert [path for path in site.rglob("*.html") if sizes[path] > 3e6] == []
    assert sum(sizes.values()) < 30e6


def test_search_finds_the_region_of_uncertainty(page):
    page.goto("index.html")
    page.get_by_role("button", name="Search").locator("visible=true").first.click()
    page.keyboard.type("region of uncertainty")
    page.keyboard.press("Enter")
    expect(page.locator("ul.search a[href*='notebooks/region.html']").first).to_be_visible(
        timeout=30_000
    )


def test_the_menu_opens_and_leads_to_a_chapter(page):
    page.goto("index.html")
    link = page.locator("nav.bd-links a[href='notebooks/triangles.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle").locator("visible=true").click()
    link.click()
    page.wait_for_url("**/triangles.html")


def test_the_slider_moves(page):
    page.goto("notebooks/sgnet.html")
    figure = page.locator("figure:has(input[type=range])").first
    showing = figure.locator("img").locator("visible=true")
    first = showing.get_attribute("src")
    figure.locator("input").press("End")
    assert showing.get_attribute("src") != first


def test_a_solution_unfolds(page):
    page.goto("notebooks/region.html")
    solution = page.locator(".tag_solution").first
    expect(solution.locator(".cell_input")).to_be_hidden()
    solution.get_by_text("Show the solution").click()
    expect(solution.locator(".cell_input")).to_be_visible()


def test_the_notebook_and_a_curves_data_download(page):
    page.goto("notebooks/triangles.html")
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as notebook:
        page.locator(".btn-download-source-button").click()
    assert notebook.value.path().read_bytes() == (ROOT / "notebooks/triangles.ipynb").read_bytes()

    with page.expect_download() as data:
        page.get_by_role("link", name="Data (CSV)").first.click()
    assert data.value.suggested_filename.endswith(".csv")
    assert {"method", "labels", "mean"} <= set(pd.read_csv(data.value.path()))


def test_a_table_that_is_cut_off_says_so(page):
    page.goto("performance/audits.html")
    expect(page.locator(".scrolls:has(table)").first).to_be_visible()


def test_printing_is_light_and_has_the_solutions(page):
    page.emulate_media(color_scheme="dark")
    page.goto("notebooks/region.html")
    for event, theme, shown in ("beforeprint", "light", True), ("afterprint", "dark", False):
        page.evaluate(f"dispatchEvent(new Event('{event}'))")
        assert page.locator("html").get_attribute("data-theme") == theme
        expect(page.locator(".tag_solution .cell_input").first).to_be_visible(visible=shown)


def test_the_contents_close_after_a_tap(page):
    page.goto("notebooks/table.html")
    page.locator(".secondary-toggle").locator("visible=true").first.click()
    page.locator("dialog a[href='#a-rehearsal']").click()
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_sidebar_shows_the_current_page(page):
    page.set_viewport_size({"width": 1200, "height": 700})
    page.goto("performance/audits.html")
    expect(page.locator(".bd-sidebar-primary a.current")).to_be_in_viewport()


def test_the_claims_are_published_with_their_source(site):
    assert set(pd.read_json(site / "claims.json")["source"]) == {"paper", "ours"}
