"""Students' hand-ins: found in a folder or a zip, named, and built into entrants."""

from fliplog.host.handins.building import BuildOptions, Built, build, read_linked
from fliplog.host.handins.finding import find_handins, read_handin
from fliplog.host.handins.handin import HandIn
from fliplog.host.handins.sources import Kind, has_program

__all__ = [
    "BuildOptions",
    "Built",
    "HandIn",
    "Kind",
    "build",
    "find_handins",
    "has_program",
    "read_handin",
    "read_linked",
]
