"""A line of moves for each game."""

from fliplog.records.writing.game import Game


def write(game: Game) -> str:
    size = game.setup.size
    board = game.start_text or (f"{size}x{size}" if size != 8 else "")
    return f"{board} {game.moves or '-'}\n".lstrip()
