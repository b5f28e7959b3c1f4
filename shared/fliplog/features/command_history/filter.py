"""Warnings about a mistyped filter, so that its empty list is not read as "no trouble"."""

from difflib import get_close_matches
from typing import get_args

from fliplog.domain.agent import Agent, agent_stream, is_system
from fliplog.domain.commands import AGENT_ID
from fliplog.domain.decision import Code
from fliplog.domain.match.state import Match
from fliplog.features.command_history.queries import HistoryFilter, refusal_codes
from fliplog.ledger.execute import Ledger
from fliplog.protocol.limits import is_id
from fliplog.protocol.signatures import without_tokens


async def unknown_names(ledger: Ledger, wanted: HistoryFilter) -> list[str]:
    """A warning for each of the filter's agent, match and code that does not exist."""
    agent, match_id, code, found = wanted.agent, wanted.match_id, wanted.code, []
    if agent is not None and not is_system(agent):
        is_name = AGENT_ID.fullmatch(agent)
        if not (is_name and await _is(ledger, agent_stream(agent), Agent)):
            found.append(f"There is no agent {_quoted(agent)}.")
    if match_id is not None and not (is_id(match_id) and await _is(ledger, match_id, Match)):
        found.append(f"No match has the id {_quoted(match_id)}.")
    if code is not None and code not in get_args(Code):
        known = await ledger.store.read(refusal_codes) | set(get_args(Code))
        if code not in known:
            close = get_close_matches(code.lower(), known, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            found.append(f"{_quoted(code)} is no rejection's code, and no refusal has it.{hint}")
    return found


async def _is(ledger: Ledger, stream_id: str, kind: type[Agent | Match]) -> bool:
    return isinstance((await ledger.streams.latest(stream_id)).state, kind)


def _quoted(typed: str) -> str:
    return repr(without_tokens(typed)[:64])
