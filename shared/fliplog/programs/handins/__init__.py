"""Students' hand-ins: found in a folder, named as agents, and built into entrants."""

from fliplog.programs.handins.building import Built, Kind, build
from fliplog.programs.handins.finding import HandIn, find_handins

__all__ = ["Built", "HandIn", "Kind", "build", "find_handins"]
