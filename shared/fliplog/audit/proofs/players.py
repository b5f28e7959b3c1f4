"""Adding up who signed the actions in a proof's matches, against the keys that the reader knows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile

from fliplog.audit.proofs.report import Authority, ProvenPlayer
from fliplog.audit.report import Fault
from fliplog.audit.signatures import Authorship, KeyPeriod
from fliplog.domain.agent import agent_stream

KnownKeys = Mapping[str, Collection[str]]
"""By agent's stream: the public keys, in hex, that the reader knows to be that agent's."""


def player_of(
    agent_id: str, parts: Sequence[Authorship], history: Sequence[KeyPeriod], known: KnownKeys
) -> ProvenPlayer:
    """Sum up an agent's part in each match. An operator could have set any key after a reset."""
    given = known.get(agent_stream(agent_id))
    before_resets = takewhile(lambda period: not period.reset, history)
    own = given or {period.key for period in before_resets if period.key}
    keys = tuple(dict.fromkeys(key for part in parts for key in part.keys))
    signed = sum(part.signed for part in parts)
    unsigned = sum(part.unsigned + part.repeated for part in parts)
    authority: Authority
    if unsigned:
        authority = "operator"
    elif any(key not in own for key in keys):
        authority = "resetKey"
    else:
        authority = "ownKey" if signed else "noActions"
    resets = tuple(period.reset for period in history if period.reset)
    return ProvenPlayer(agent_id, authority, signed, unsigned, keys, bool(given), resets)


def key_faults(players: Sequence[ProvenPlayer], known: KnownKeys) -> Iterator[Fault]:
    """Yield a fault for each known agent that is absent, or has an action not by a known key."""
    by_stream = {agent_stream(player.agent_id): player for player in players}
    for stream_id, keys in known.items():
        player = by_stream.get(stream_id)
        if player is None:
            yield Fault("signature", "you gave its key, but it is no player here", stream_id)
        elif player.unsigned:
            count = f"{player.unsigned:,} of {player.signed + player.unsigned:,}"
            cause = f"{count} actions of {player.agent_id} have no signature of their own"
            yield Fault("signature", cause, stream_id)
        elif others := [key for key in player.keys if key not in keys]:
            cause = f"actions of {player.agent_id} are signed by {others[0]}, not the key you gave"
            yield Fault("signature", cause, stream_id)
