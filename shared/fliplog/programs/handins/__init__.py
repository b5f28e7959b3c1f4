"""Students' hand-ins: found in a folder, named as agents, and built into entrants."""

from fliplog.programs.handins.building import Built, build
from fliplog.programs.handins.finding import HandIn, find_handins
from fliplog.programs.handins.sources import Kind

__all__ = ["Built", "HandIn", "Kind", "build", "find_handins"]
