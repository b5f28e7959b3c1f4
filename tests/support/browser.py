"""The site as its visitors meet it: `fliplog serve` in a process, and pages in Chromium."""

import re
import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from deploy.stack.process import free_port
from deploy.stack.services import Service
from tests.support.command_line import fliplog

PHONE = {"width": 360, "height": 740}
LONG_NAME = "w" * 64
_PATIENCE_MS = 60_000
# Playwright acts on nothing under `aria-disabled`, which the site's scripts and styles ignore.
_MARK_WHILE_LOADING = """
    new MutationObserver((_, observer) => {
        if (!document.documentElement) return;
        observer.disconnect();
        if (document.readyState !== "complete") document.documentElement.ariaDisabled = "true";
    }).observe(document, { childList: true });
    addEventListener("load", () => (document.documentElement.ariaDisabled = null));
"""
_UNSETTLED = "html[aria-disabled], form[aria-busy] >> nth=0"


@contextmanager
def launched_chromium():
    """The system's Chromium. No test with an event loop can run until it is closed."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is missing; install it, as with: apt-get install chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def visitor(chromium, url, **options):
    """A page in a browser profile of its own.

    Each action and each `expect` first waits until the page has loaded, with its scripts, and
    until a form that was sent has its answer. Playwright alone waits for neither.

    A script's error or a breach of the content policy, in any of its tabs, fails the test.
    """
    troubles = []
    with chromium.new_context(base_url=url, **options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.on("weberror", lambda failure: troubles.append(str(failure.error)))
        context.on(
            "console", lambda line: "Content Security" in line.text and troubles.append(line.text)
        )
        if options.get("java_script_enabled", True):
            context.add_init_script(_MARK_WHILE_LOADING)
        page = context.new_page()
        page.add_locator_handler(page.locator(_UNSETTLED), lambda: None)
        yield page
    assert not troubles


def hurry(page):
    """Let a visitor's later steps go on while a form still waits for its answer."""
    page.remove_locator_handler(page.locator(_UNSETTLED))


def wait_until_held(page, routes, how_many=1):
    """Wait until a route's handler has put this many requests into the list `routes`."""
    ends = time.monotonic() + _PATIENCE_MS / 1000
    while len(routes) < how_many:
        assert time.monotonic() < ends, f"Only {len(routes)} of {how_many} requests were made"
        page.wait_for_timeout(20)  # Playwright hears of requests only while it is called.


@dataclass
class Site:
    """A running `fliplog serve`, with the ways in which its operator and its agents reach it."""

    server: Service
    url: str
    home: Path

    def fliplog(self, *args, **options):
        """Run a command on this site's database."""
        return fliplog(*args, env={"FLIPLOG_HOME": str(self.home)}, **options)

    def post(self, path, token, **body):
        """Send a request that must succeed, as the holder of `token`, and give the answer."""
        headers = {"Authorization": f"Bearer {token}"}
        answer = httpx.post(
            self.url + path, json=body, headers=headers, trust_env=False, timeout=60
        )
        assert answer.is_success, answer.text
        return answer.json()

    def sign_in_as_owner(self, page):
        page.goto(re.search(r"Play at +(\S+)", self.server.log_path.read_text())[1])

    def sign_in(self, page, token):
        page.goto("/signin")
        page.locator("[name=token]").fill(token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_enabled()


@contextmanager
def served(home):
    """A `Site` whose database is in the folder `home`."""
    port = free_port()
    server = Service(["serve", "--port", str(port)], {"FLIPLOG_HOME": str(home)}, home / "log")
    server.start()
    try:
        yield Site(server, f"http://127.0.0.1:{port}", home)
    finally:
        server.kill()


def off_screen(page):
    """The texts in `main` that lie, wholly or in part, to the left or right of the screen."""
    page.wait_for_load_state()
    return page.evaluate(
        """() => {
            const width = document.documentElement.clientWidth, lost = [];
            const texts = document.createTreeWalker(
                document.querySelector("main"), NodeFilter.SHOW_TEXT);
            for (let text; (text = texts.nextNode()); ) {
                const holder = text.parentElement;
                if (!text.data.trim() || !holder.checkVisibility() || holder.closest("pre"))
                    continue;
                const box = holder.getBoundingClientRect();
                if (box.width > 1 && (box.left < -1 || box.right > width + 1))
                    lost.push(text.data.trim());
            }
            if (document.documentElement.scrollWidth > width) lost.push("the page scrolls");
            return lost;
        }"""
    )
