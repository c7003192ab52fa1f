"""Fixtures and helpers for tests that run the server and drive it in real Chromium."""

import asyncio
import re
import shutil
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

PATIENCE = 60  # seconds; generous, because a wait ends as soon as its condition holds
LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}

_HOST_LINKS = {}  # by each running server's address


def api_client(link):
    """For the API of the app with this link."""
    url, _, key = link.partition("/?key=")
    options = {"trust_env": False, "timeout": PATIENCE, "verify": False}
    client = httpx.Client(base_url=f"{url}/api", **options)
    client.cookies[f"tilesight-host-{urlsplit(url).port}"] = key
    return client


class RunningServer:
    """The server on a thread of its own. Phones that it lets in are on loopback too."""

    def __init__(self, server, loop):
        self.url = server.url
        self.host_link = _HOST_LINKS[server.url] = server.link
        self.link_for_once = server.link_for_once
        self.api = api_client(server.link)
        self.services = server.services
        self.stopped = server.stopped
        self._loop = loop

    def call(self, function, *args):
        """Run a function, plain or async, on the server's event loop, and return its result."""

        async def called():
            result = function(*args)
            return await result if asyncio.iscoroutine(result) else result

        return asyncio.run_coroutine_threadsafe(called(), self._loop).result(PATIENCE)

    def link(self, role, plain=False):
        self.call(self.services.phones.use_plain_links, plain)
        return self.call(self.services.phones.link, role).url


@contextmanager
def running_server(data_dir, open_site=None, port=0, lan="127.0.0.1"):
    """Serve the app, or another site. For a restart, enter it again with the same folder."""
    from companion.server.serving import serving

    if open_site is None:
        from companion.app import open_site

    started, stop = Future(), Future()

    async def serve():
        try:
            async with serving(open_site, data_dir, port, lan) as server:
                started.set_result(RunningServer(server, asyncio.get_running_loop()))
                await asyncio.wrap_future(stop)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    try:
        with closing((running := started.result(PATIENCE)).api):
            yield running
    finally:
        stop.set_result(None)
        thread.join(PATIENCE)


@pytest.fixture(scope="module")
def playwright():
    # Not for the whole session: while it runs, this thread can't start an event loop of its own.
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as driver:
        yield driver


@contextmanager
def launched(playwright, *flags):
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    names += (playwright.chromium.executable_path,)  # there after `playwright install`
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    no_lookups = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    unoptimised = "--js-flags=--liftoff-only"  # optimising Flutter costs more than a test gains
    args = [no_lookups, unoptimised, *flags]
    browser = playwright.chromium.launch(executable_path=program, args=args)
    try:
        yield browser
    finally:
        browser.close()


@pytest.fixture(scope="module")
def chromium(playwright):
    with launched(playwright) as browser:
        yield browser


def new_page(browser, url, viewport=LAPTOP, **options):
    """Open the address in a new context, which can reach that server and nothing else.

    A running server's own address is opened by its link, as the app does.
    """
    server = urlsplit(url).netloc
    context = browser.new_context(viewport=viewport, ignore_https_errors=True, **options)
    context.set_default_timeout(PATIENCE * 1000)
    # With a function for a pattern, every request would wait while the test is busy elsewhere.
    context.route(re.compile(rf"^https?://(?!{re.escape(server)}/)"), lambda route: route.abort())
    page = context.new_page()
    page.goto(_HOST_LINKS.get(url, url))
    return page


def wake(page):
    """Switch on Flet's accessibility tree, through which controls are found. Redo on reload."""
    page.locator("flt-semantics-placeholder").dispatch_event("click")
    return page


@pytest.fixture
def visit(chromium):
    """visit(url, viewport=LAPTOP, **context_options) opens a Flet page, ready to be driven."""
    pages = []

    def open_page(url, **options):
        pages.append(new_page(chromium, url, **options))
        return wake(pages[-1])

    yield open_page
    for page in pages:
        page.context.close()
