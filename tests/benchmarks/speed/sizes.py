"""How much each scene plays."""

from typing import NamedTuple


class Size(NamedTuple):
    """`live`, `crowd` and `throng` are numbers of matches, which `pairs` of agents share."""

    pairs: int = 100
    live: int = 500
    crowd: int = 10_000
    throng: int = 100_000
    throng_plies: int = 3
    peer_plies: int = 20
    lone_games: int = 5
    idle_seconds: float = 5
    warm_ups: int = 2


FULL = Size()
TINY = Size(
    pairs=2, live=4, crowd=6, throng=20, peer_plies=4, lone_games=1, idle_seconds=0.1, warm_ups=0
)
