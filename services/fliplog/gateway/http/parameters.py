"""Query parameters: the types that many routes share, and the check for unknown ones."""

import secrets
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Literal, get_args, get_origin

from fastapi import Path, Query
from fastapi.dependencies.models import Dependant
from starlette.datastructures import QueryParams

from fliplog.gateway.http.problems import ProblemError, quoted

MAX_VERSION = 2**31 - 2
MAX_CACHED_QUERY_BYTES = 128
KEY_PATTERN = "^[ -~]{1,128}$"

Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait, at most.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
Version = Annotated[int, Query(ge=0, le=MAX_VERSION)]
TurnNumber = Annotated[int | None, Query(ge=0)]
Cursor = Annotated[str | None, Query(max_length=4096, description="The last page's `next`.")]
BoardSize = Annotated[str, Query(max_length=300, description="The board's size, or `all`.")]
JsonOrCsv = Annotated[Literal["json", "csv"], Query(alias="format")]
TournamentPrefix = Annotated[str | None, Query(description="A tournament's id, or its start.")]
InvitationId = Annotated[str, Path(pattern="^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, Query(max_length=300, pattern=r"^[^\x00]*$")]
TournamentName = Annotated[str, Query(min_length=1, max_length=300)]


class DeclaredQuery:
    """The query parameters that a route and its dependencies read."""

    def __init__(self, dependant: Dependant) -> None:
        self._is_list = dict(_parameters(dependant))

    def read(self, query_string: bytes) -> QueryParams:
        """As `parse`, but short queries are cached: players send the same few at every move."""
        is_short = len(query_string) <= MAX_CACHED_QUERY_BYTES
        return _cached_query(self, query_string) if is_short else self.parse(query_string)

    def parse(self, query_string: bytes) -> QueryParams:
        """A query's parameters. Raises a problem for an unknown or a repeated one."""
        sent, seen = QueryParams(query_string), set()
        for name, _ in sent.multi_items():
            if name not in self._is_list:
                raise unknown_parameter(name, self._is_list)
            if name in seen and not self._is_list[name]:
                raise ProblemError("malformed", f"The query has {quoted(name)} twice.")
            seen.add(name)
        return sent


_cached_query = lru_cache(maxsize=1024)(DeclaredQuery.parse)


def unknown_parameter(name: str, known: Iterable[str] = ()) -> ProblemError:
    takes = ", ".join(sorted(known)) or "none"
    advice = f"The query has an unknown parameter {quoted(name)}. The route takes {takes}."
    return ProblemError("malformed", advice)


def _parameters(dependant: Dependant) -> Iterator[tuple[str, bool]]:
    """Yield each query parameter's name, and whether it takes a list."""
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        yield parameter.alias, list in map(get_origin, (kind, *get_args(kind)))
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)


def random_key() -> str:
    """The idempotency key of a request that sends none."""
    return secrets.token_hex(12)
