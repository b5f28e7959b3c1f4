"""A loopback proxy whose connections can be cut. It has threads of its own, and never stalls."""

import socket
import threading
from contextlib import suppress

from deploy.stack.process import HOST


class Proxy:
    """Passes what comes to `port` on to `target`, until the `with` block ends."""

    def __init__(self, target=0):
        self.target = target
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self._open = set()

    def cut(self):
        """Drop every connection, with whatever is on its way. Gives how many there were."""
        connections = list(self._open)
        for connection in connections:
            _shut(*connection)
        return len(connections)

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
            self._open.add((near, far))
            answers = _in_background(_pump, far, near)
            _pump(near, far)
            answers.join()
            self._open.discard((near, far))


def _pump(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
    _shut(source, sink)


def _shut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def _in_background(job, *args):
    thread = threading.Thread(target=job, args=args, daemon=True)
    thread.start()
    return thread
