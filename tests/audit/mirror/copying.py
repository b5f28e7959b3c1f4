"""Running `audit mirror`, and a loopback server that passes on an arena's answers, doctored."""

import asyncio
import json
import sqlite3
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.support.command_line import fliplog


def home_at(folder):
    return {"FLIPLOG_HOME": str(folder), "FLIPLOG_DATABASE_URL": "", "FLIPLOG_SECRET": ""}


def run(*args, **options):
    return asyncio.to_thread(fliplog, *args, **options)


def on_copy(folder, *args, exits=0):
    return run(*args, exits=exits, env=home_at(folder))


async def mirror(url, folder, *options, exits=0):
    return (await run("audit", "mirror", url, folder, "--json", *options, exits=exits)).json()


def contents(folder):
    """Every row of the copy's database."""
    with closing(sqlite3.connect(folder / "fliplog.db")) as database:
        return list(database.iterdump())


def changing_events(change):
    """A doctor that lets `change` alter each page's list of events in place."""

    def doctor(address, status, body):
        if address.path != "/v1/events" or status != 200:
            return status, body
        page = json.loads(body)
        change(page["events"])
        return status, json.dumps(page).encode()

    return doctor


@contextmanager
def doctored(url, doctor, page_size=1000):
    """The URL of a server that answers with `doctor(address, status, body)` of the arena's."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.replace("limit=1000", f"limit={page_size}")
            answer = client.get(path)
            status, body = doctor(answer.url, answer.status_code, answer.content)
            with suppress(ConnectionError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with (
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
