"""Othello PGN, in which Black's score comes first."""

from fliplog.records.writing.game import Game, escaped, square_of

_PAIRS_A_LINE = 5
_QUOTE = '"'


def write(game: Game) -> str:
    details, size = game.details, game.setup.size
    result = "*" if game.annulled else _result(game)
    required = {
        "Event": details.get("event", "?"),
        "Site": details.get("site", "?"),
        "Date": _date(details.get("date", "")),
        "Round": details.get("round", "?"),
        "Black": game.name("B"),
        "White": game.name("W"),
        "Result": result,
    }
    optional = {
        "Size": str(size) if size != 8 else None,
        "FEN": game.start_text,
        "Termination": game.early_reason,
        "Annulled": _result(game) if game.annulled else None,
        "GameId": details.get("gameId"),
        "TournamentId": game.setup.origin.tournament_id,
    }
    tags = required | {name: value for name, value in optional.items() if value}
    head = "".join(f'[{name} "{escaped(value, _QUOTE)}"]\n' for name, value in tags.items())
    words = [*_numbered(game), result]
    lines = (" ".join(words[n : n + _PAIRS_A_LINE]) for n in range(0, len(words), _PAIRS_A_LINE))
    return head + "\n" + "\n".join(lines) + "\n\n"


def _numbered(game: Game) -> list[str]:
    plies = [square_of(ply, "--") for ply in game.plies]
    lone = [f"1... {plies.pop(0)}"] if plies and game.first_mover == "W" else []
    pairs = (" ".join(plies[n : n + 2]) for n in range(0, len(plies), 2))
    return lone + [f"{number}. {pair}" for number, pair in enumerate(pairs, len(lone) + 1)]


def _result(game: Game) -> str:
    if (margin := game.margin) is not None:
        squares = game.setup.size**2
        return f"{(squares + margin) // 2}-{(squares - margin) // 2}"
    return "1/2-1/2" if game.drawn else {"B": "1-0", "W": "0-1", None: "*"}[game.winner]


def _date(iso: str) -> str:
    known = iso.split("-") if iso else []
    return ".".join(known + ["????", "??", "??"][len(known) :])
