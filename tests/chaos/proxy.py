"""A loopback proxy whose connections can be cut or silenced. It has threads of its own."""

import socket
import threading
import time
from contextlib import suppress

from deploy.stack.process import HOST


class Link:
    """One connection through the proxy.

    Once `silent`, it swallows what either end sends, and never tells the client of an end.
    """

    def __init__(self, near, far, delay):
        self.near, self.far, self._delay = near, far, delay
        self.client_port = near.getpeername()[1]
        self.silent = False
        self.swallowed = 0

    def cut(self):
        _shut(self.near, self.far)

    def run(self):
        answers = _in_background(self._answer)
        self._pump(self.near, self.far)
        self.cut()
        answers.join()

    def _answer(self):
        self._pump(self.far, self.near)
        if not self.silent:
            self.cut()

    def _pump(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if self.silent:
                    self.swallowed += len(data)
                else:
                    if seconds := self._delay(data):
                        time.sleep(seconds)
                    sink.sendall(data)


class Proxy:
    """Passes what comes to `port` on to `target`, until the `with` block ends.

    Each of `barriers` is given every new link, and says whether that link is silent from birth.
    `delay` is given every piece that a new link carries, and says for how many seconds it is held.
    """

    def __init__(self, target=0):
        self.target = target
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.links = set()
        self.barriers = []
        self.delay = lambda _: 0

    @property
    def address(self):
        return f"{HOST}:{self.port}"

    def cut(self):
        """Drop every connection, with whatever is on its way. Gives how many there were."""
        links = list(self.links)
        for link in links:
            link.cut()
        return len(links)

    def __enter__(self):
        _in_background(self._accept)
        return self

    def __exit__(self, *_):
        _shut(self._listener)
        self._listener.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_background(self._join, self._listener.accept()[0])

    def _join(self, near):
        with suppress(OSError), near, socket.create_connection((HOST, self.target)) as far:
            link = Link(near, far, self.delay)
            self.links.add(link)
            if any(bars(link) for bars in list(self.barriers)):
                link.silent = True
            link.run()
            self.links.discard(link)


def _shut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def _in_background(job, *args):
    thread = threading.Thread(target=job, args=args, daemon=True)
    thread.start()
    return thread
