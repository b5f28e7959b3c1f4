"""CSV with a game in each row."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from fliplog.domain.wording import plural
from fliplog.records.reading import csv_rows
from fliplog.records.reading.csv_rows import CsvRow, column, column_name, find_columns, heading_key
from fliplog.records.reading.errors import GameError, RecordError, Warn, game_or_problem, quoted
from fliplog.records.reading.fields import assembly, endings, variants
from fliplog.records.reading.fields.moves import may_be_game, read_plies
from fliplog.records.reading.fields.wrapped_moves import reject_wrapped_games
from fliplog.records.reading.formats import transcripts
from fliplog.records.reading.lines import Line
from fliplog.records.record import Parsed, Record

_PLAYER = "(player|user|agent|joueur|spieler)?(full|user|nick)?(name|nom)?"
_HEADINGS = {
    "moves": "moves gamemoves transcript movelist movesequence sequence",
    "black": "black blackplayer blackname playerblack pb"
    f" {_PLAYER}(black|noirs?|schwarz(er)?|nero|negras|zwart){_PLAYER} (黒|先手)番?(名|氏名)?",
    "white": "white whiteplayer whitename playerwhite pw"
    f" {_PLAYER}(white|blancs?|weiss(er)?|bianco|blancas|wit){_PLAYER} (白|後手)番?(名|氏名)?",
    "size": "size boardsize",
    "start": "start",
    "variant": "variant",
    "winner": "winnermark winner winner(name|colou?r|side)"
    " wonby|victor|gewinner|sieger|gagnant|勝者",
    "result": "result (game|match)result r[eé]sultat ergebnis 結果 outcome",
    "annulled": "annulled",
    "reason": "reason termination",
    "date": "date year createdat (game|match|event|tournament)?date(played|time|ofgame)?"
    " played(on|at) datum|fecha|日付|対局日時? (game|match|event|tournament)?year(played)?"
    " ann[eé]e|jahr|年",
    "event": "event tournament tournamentname (event|tournament|competition)(name|title)?"
    " tournoi|turnier|torneo|toernooi|大会名?|棋戦",
    "site": "site venue|location|lieu|ort|会場",
    "round": "round round(no|number)|ronde|runde|回戦",
    "gameId": "gameid eothellogameid id matchid",
}
# These may be a title or head something else, so they need another known heading, and squares.
_WEAK_HEADINGS = {
    "moves": "(game|match)?(moves?|transcript)(list|sequence|string|history|record|text|played)?"
    " coups|z[uü]e?ge|zugfolge|mosse|jugadas|zetten|棋譜|着手|手順"
    " (game|match)?(record|notation)|kifu|pgn game|line|history|partie",
}
_PLAYER_HEADING = re.compile(
    r".*(player|opponent|joueur|spieler|対局者|選手).*|(black|white).*name|name[12ab]?|p[12]"
)
_SEAT_HEADING = re.compile(r"(black|white)(player|user)?id|(player|p)[12ab](id)?")
_REMARK_HEADING = re.compile(r"opening|comment|note|remark|source|label|status")
_DATE_HEADING = re.compile(r"(date|year).*|.*(?<!up)(?<!candi)(date|year)|when|timestamp")
_MEASURE_HEADING = re.compile(r"score|rating|elo$|rank|count|dis[ck]s|points|colou?r|id$|type")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_DATE = re.compile(r"([0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]|([0-9]{1,2}[-/.]){2}[0-9]{4}).*")
_NAME = re.compile(r"[^\W\d_]{2,}([ ,.'-]+[^\W\d_]+){0,3}")
# Our own export has these beside the columns that are read.
_EXPORT_ONLY_HEADINGS = ("matchid", "winner", "createdat", "origin", "tournamentid")
_DETAILS = ("date", "event", "site", "round", "gameId")
_NEEDED = {"players": ("black", "white"), "a date": ("date",), "moves": ()}
_FALLBACK_DATE_HEADINGS = ("year", "createdat")
_WINNERS = {"1": "1-0", "-1": "0-1", "B": "1-0", "W": "0-1"}
_ANNULLED = {
    **dict.fromkeys(("true", "1", "yes"), True),
    **dict.fromkeys(("false", "0", "no", ""), False),
}
_SAMPLED_ROWS = 20
_NUMERIC_FIELDS = ("size", "winner", "round", "gameId", "date", "annulled")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)(?:[.,]0+(?:[eE]\+0+)?|[eE]\+0+)")
_FORMULA_GUARD = re.compile(r"'(?=['\s\x00-\x1f=+@\uff1d\uff0b\uff0d\uff20-])")


def begins(text: str) -> bool:
    """Whether the line is the header of a table of games."""
    if len(text.strip()) > csv_rows.MAX_HEADER_LENGTH:
        return False
    header = csv_rows.split_line(text)
    known = find_columns(header, _HEADINGS).keys()
    players = any(_PLAYER_HEADING.fullmatch(heading_key(cell)) for cell in header)
    weak = find_columns(header, _WEAK_HEADINGS)
    return "moves" in known or known >= {"black", "white"} or bool(weak and (known or players))


def games(lines: Iterator[Line], warn: Warn) -> Iterator[Parsed]:
    first = next(lines)
    delimiter, header = csv_rows.delimiter_of(first.text), csv_rows.split_line(first.text)
    if "moves" not in find_columns(header, _HEADINGS):
        # The line may yet be a title, above the real header or above bare moves.
        ahead = list(islice(lines, _SAMPLED_ROWS))
        lines = chain(ahead, lines)
        for at, line in enumerate(ahead):
            if "moves" in find_columns(csv_rows.split_line(line.text), _HEADINGS):
                return games(islice(lines, at, None), warn)
        if _are_bare_moves(ahead, header):
            return transcripts.games(lines, warn)
    # In our own export the spaces around a name belong to it.
    exact = "winnerMark" in header and f"{delimiter} " not in first.text
    rows = csv_rows.read_rows(lines, delimiter, padded=not exact)
    return reject_wrapped_games(_games(header, rows, exact, partial(warn, f"line {first.number}")))


def _games(
    header: Sequence[str], rows: Iterator[CsvRow], exact: bool, warn: Callable[[str], None]
) -> Iterator[tuple[Parsed, str]]:
    """Each row's game or problem, and the text of its moves."""
    keys = [heading_key(heading) for heading in header]
    rows = (row for row in rows if row.problem or _is_game(row.cells, keys))
    sample, rows = _peek(rows)
    columns = {field: found[0] for field, found in find_columns(header, _HEADINGS).items()}
    columns["moves"] = _moves_column(header, sample)
    dates = find_columns(header, _HEADINGS).get("date", [])
    if days := [at for at in dates if keys[at] not in _FALLBACK_DATE_HEADINGS]:
        columns["date"] = days[0]
    _check_unused(header, sample, columns, warn)
    for count, (number, row, problem) in enumerate(rows, 1):
        place = f"game {count}, line {number}"
        if problem:
            yield Parsed(place, problem=problem), ""
        else:
            cells = row if exact else [cell.strip() for cell in row]
            # The rest of a row that was wrapped among its moves begins with them.
            moves = "".join(cells[columns["moves"] :][:1]) or cells[0]
            yield game_or_problem(place, partial(_record, cells, columns, keys)), moves


def _check_unused(
    header: Sequence[str],
    sample: Sequence[CsvRow],
    columns: Mapping[str, int],
    warn: Callable[[str], None],
) -> None:
    """Refuse the table if its games would lack players or a date that another column holds."""
    kinds: dict[str, list[str]] = {}
    for at, heading in enumerate(header):
        unused = at not in columns.values() and heading_key(heading) not in _EXPORT_ONLY_HEADINGS
        if unused and (kind := _looks_like(heading, column(sample, at), columns)):
            kinds.setdefault(kind, []).append(column_name(header, at))
    for kind, names in kinds.items():
        if missing := [f"`{field}`" for field in _NEEDED[kind] if field not in columns]:
            raise RecordError(
                f"seems to have {kind} in {' and '.join(names[:4])}, but no column is headed "
                f"{' or '.join(missing)}. Change the headings, or remove those columns."
            )
        for name in names:
            warn(f"{name} looks like {kind}, but another is read in its place.")


def _are_bare_moves(lines: Sequence[Line], header: Sequence[str]) -> bool:
    """Whether the lines are transcripts, or a score sheet with moves under Black and White."""
    text = next((line.text for line in lines if any(map(str.isalnum, line.text))), "")
    cells = [cell for cell in csv_rows.split_line(text) if cell.strip()]
    if len(cells) == 1:
        return may_be_game(text)
    has_players = "black" in find_columns(header, _HEADINGS)
    return has_players and _count_squares(text) > 0 and max(map(_count_squares, cells)) == 1


def _peek(rows: Iterator[CsvRow]) -> tuple[list[CsvRow], Iterator[CsvRow]]:
    """The first rows, and all of them. An error among the first is raised in its turn."""
    sample: list[CsvRow] = []

    def failing(error: RecordError) -> Iterator[CsvRow]:
        yield from sample
        raise error

    try:
        sample.extend(islice(rows, _SAMPLED_ROWS))
    except RecordError as error:
        if not sample:
            raise
        return sample, failing(error)
    return sample, chain(sample, rows)


def _moves_column(header: Sequence[str], sample: Sequence[CsvRow]) -> int:
    """Choose the column of moves by its heading and its cells. Raises RecordError if none is."""
    sure = find_columns(header, _HEADINGS).get("moves", [])
    weak = find_columns(header, _WEAK_HEADINGS).get("moves", [])
    for at in sure:
        if any(map(may_be_game, column(sample, at))):
            return at
    holding = [at for at in range(len(header)) if _holds_moves(column(sample, at))]
    for at in weak:
        if at in holding or (not holding and any(map(may_be_game, column(sample, at)))):
            return at
    if sure and not (holding and any(map(_NUMBER.fullmatch, column(sample, sure[0])))):
        return sure[0]
    if holding:
        name = column_name(header, holding[0])
        raise RecordError(f"has its moves in {name}, it seems; head that column `moves`.")
    raise RecordError(f"has no `moves` column; its headings are {csv_rows.list_headings(header)}.")


def _holds_moves(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells are three squares or more."""
    return 2 * sum(_count_squares(cell) >= 3 for cell in cells) >= len(cells) > 0


def _count_squares(text: str) -> int:
    try:
        return sum(ply.square is not None for ply in read_plies(text))
    except GameError:
        return 0


def _looks_like(heading: str, cells: Sequence[str], used: Mapping[str, int]) -> str | None:
    """What an unused column seems to hold, if that is players, a date or moves."""
    key, headed = heading_key(heading), find_columns([heading], _HEADINGS)

    def all_are(pattern: re.Pattern[str]) -> bool:
        return bool(cells) and all(pattern.fullmatch(cell[:100]) for cell in cells)

    if _holds_moves(cells):
        return "moves"
    if "date" in headed or _DATE_HEADING.fullmatch(key) or all_are(_DATE):
        return "a date"
    nameless = "black" not in used or "white" not in used
    if nameless and _SEAT_HEADING.fullmatch(key):
        return "players"
    if all_are(_NUMBER) or _MEASURE_HEADING.search(key):
        return None
    if "moves" in headed:
        return "moves"
    if "black" in headed or "white" in headed or _PLAYER_HEADING.fullmatch(key):
        return "players"
    is_other = headed or _REMARK_HEADING.search(key)
    return "players" if nameless and not is_other and all_are(_NAME) else None


def _is_game(row: Sequence[str], keys: Sequence[str]) -> bool:
    """Whether a row is a game, and not a comment or a repeated header."""
    filled = [cell for cell in row if cell.strip()]
    if len(filled) == 1 and filled[0].startswith(("#", "```")):
        return False
    return any(heading_key(cell) != key for cell, key in zip(row, keys, strict=False))


def _record(row: list[str], columns: Mapping[str, int], keys: Sequence[str]) -> Record:
    last = columns["moves"]
    if not any(keys[last + 1 :]):  # Unquoted commas between the moves make more cells.
        row = [*row[:last], " ".join(row[last:])]
    elif any(row[len(keys) :]):
        raise GameError(f"the row has {plural(len(row), 'cell')}, but the header has {len(keys)}.")
    cells = dict.fromkeys(_HEADINGS, "")
    cells.update((name, _unguarded(row[at])) for name, at in columns.items() if at < len(row))
    for name in _NUMERIC_FIELDS:  # A spreadsheet or pandas may have saved 8 as 8.0.
        if whole := _WHOLE_NUMBER.fullmatch(cells[name]):
            cells[name] = whole[1]
    variants.check_game(cells["variant"])
    black, white, winner = cells["black"], cells["white"], cells["winner"].strip()
    if winner not in (black, white) or (winner and keys[columns["winner"]] == "winnermark"):
        winner = _WINNERS.get(winner.upper(), winner)
    ending = endings.read_ending([winner, cells["result"]], cells["reason"], black, white)
    if not cells["moves"].strip() and not ending.reason:
        raise GameError("the row has no moves; a game without any is written as -.")
    annulled = _ANNULLED.get(cells["annulled"].strip().lower())
    if annulled is None:
        raise GameError(f"`annulled` is {quoted(cells['annulled'])}; write true or false.")
    score = endings.black_score(cells["result"])
    return assembly.assemble(
        black,
        white,
        read_plies(cells["moves"]),
        assembly.read_board(cells["size"], cells["start"]),
        ending._replace(annulled=annulled),
        {"format": "csv", "score": score, **{key: cells[key] for key in _DETAILS}},
    )


def _unguarded(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    return cell[1:] if _FORMULA_GUARD.match(cell) else cell
