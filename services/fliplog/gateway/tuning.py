"""The gateway's timeouts, caps and page sizes that no setting changes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PageSizes:
    """How many rows of each list a web page shows."""

    matches: int = 25
    live_preview: int = 8
    """The matches in play that the front page shows above all matches."""
    live: int = 24
    opponents: int = 30
    lobby: int = 20
    invitations: int = 50
    agents: int = 30
    tournaments: int = 50
    tournament_games: int = 100
    tournament_changes: int = 20
    own_versions: int = 5
    entries: int = 25
    command_history: int = 25


@dataclass(frozen=True)
class Tuning:
    """One gateway's timeouts, caps and page sizes. A server runs with these defaults."""

    body_seconds: float = 10
    """How long a request's body may take to arrive."""
    receipt_seconds: float = 5
    """How long a command waits for its receipt before it is answered with `outcome_unknown`."""
    note_seconds: float = 0.2
    """How long the answer to an applied action waits to say what became of its note."""
    poll_seconds: float = 2
    """How often a waiting request reads the database, in case a message was lost."""
    max_in_flight: int = 8000
    """How many commands may wait for their receipts."""
    max_in_flight_per_agent: int = 2000
    max_commands_searched: int = 100_000
    """How many commands one page of the history looks through, unless an index narrows it."""
    log_page_bytes: int = 2**20
    """The most bytes of events in a page of the whole log."""
    page_sizes: PageSizes = PageSizes()


DEFAULT_TUNING = Tuning()
