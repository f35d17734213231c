"""Chromium, pointed at the built site on loopback. Run `make book`, then `make test-site`."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(pytestconfig):
    folder = pytestconfig.rootpath / "_build/html"
    assert (folder / "index.html").exists(), "Run `make book` first."
    return folder


@pytest.fixture(scope="session")
def home(site):
    """The site's address. It lies in a subfolder, as it does on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium, so that `chromium` is on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser, home):
    """A phone's screen. A script error, or a failed or outside request, fails the test."""
    page = browser.new_page(base_url=home, viewport={"width": 400, "height": 800})
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(home), refuse)
    page.on("response", lambda reply: reply.ok or faults.append(f"{reply.status}: {reply.url}"))
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    yield page
    page.close()
    assert faults == []
