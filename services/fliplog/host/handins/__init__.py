"""Students' hand-ins: found in a folder, named as agents, and built into entrants."""

from fliplog.host.handins.building import Built, build
from fliplog.host.handins.finding import HandIn, find_handins
from fliplog.host.handins.sources import Kind

__all__ = ["Built", "HandIn", "Kind", "build", "find_handins"]
