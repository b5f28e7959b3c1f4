"""Signing in over https in Chromium, through a proxy that adds no header."""

import re
import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import visitor
from tests.support.certificates import Authority

pytestmark = pytest.mark.slow


@contextmanager
def tls_proxy(url, folder):
    """The https address of a proxy that passes bytes on to `url` unchanged."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*Authority(folder).issue("proxy"))

    class Relay(BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", urlsplit(url).port)) as inner,
            ):
                while True:
                    source = select.select([outer, inner], [], [])[0][0]
                    if not (data := source.recv(65536)):
                        return
                    (inner if source is outer else outer).sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def are_secure(page):
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return [cookie["secure"] for cookie in page.context.cookies()]


def test_the_cookie_is_secure_over_https_by_a_token_or_the_link(chromium, site, page, tmp_path):
    link = re.search(r"/signin\?pass=\S+", site.server.log_path.read_text())[0]
    with tls_proxy(site.url, tmp_path) as url:
        with visitor(chromium, url, ignore_https_errors=True) as player:
            site.sign_in(player, site.fliplog("agent", "add", "ann").out)
            assert are_secure(player) == [True]
        with visitor(chromium, url, ignore_https_errors=True) as owner:
            owner.goto(link)
            owner.get_by_role("button", name="Sign in").click()
            assert are_secure(owner) == [True]
    page.goto(link)
    assert are_secure(page) == [False]
