"""The query parameters that choose matches."""

from typing import Annotated

from fastapi import Depends, Query

from fliplog.application.match_search import SearchTerms, match_filter
from fliplog.errors import UsageError
from fliplog.gateway.call import AnyCall
from fliplog.gateway.problems import ProblemError
from fliplog.store.queries.matches import MatchFilter

_Moment = Annotated[str | None, Query(description="A UTC day or a time of creation, included.")]


async def _wanted(
    call: AnyCall,
    agent: Annotated[str | None, Query(description="An agent, or an imported player.")] = None,
    result: Annotated[
        str | None, Query(description="black, white, draw or in-play; with an agent, win or loss.")
    ] = None,
    reason: Annotated[str | None, Query(description="Why the match ended, as in timeout.")] = None,
    since: _Moment = None,
    until: _Moment = None,
    origin: Annotated[str | None, Query(description="played or imported.")] = None,
    search: Annotated[
        str | None, Query(description="The beginning of an id, or part of a name.")
    ] = None,
) -> MatchFilter:
    terms = SearchTerms(agent, result, reason, since, until, origin, search)
    try:
        return await match_filter(call.desk.ledger, terms)
    except UsageError as error:
        raise ProblemError("malformed", str(error)) from None


Wanted = Annotated[MatchFilter, Depends(_wanted)]
