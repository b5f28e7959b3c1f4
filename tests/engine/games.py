"""Whole games and random positions, for the bots' tests and their benchmark."""

from random import Random

from fliplog.rules import Board


def play_out(board, mark, players):
    """The final board. `players` maps each mark to a function from (board, mark) to a square."""
    while mark:
        board = board.play(mark, players[mark](board, mark))
        mark = board.next_to_move(mark)
    return board


def random_position(size, empties, seed):
    """`(board, mark to move)` after random play has left so many squares empty."""
    random = Random(seed)
    while True:
        board, mark = Board.start(size), "B"
        for _ in range(size * size - 4 - empties):
            board = board.play(mark, random.choice(board.legal_moves(mark)))
            mark = board.next_to_move(mark)
            if not mark:
                break
        else:
            return board, mark


def share_of_points(player, opponent, size, pairs):
    """Plays random four-move openings with each colour; a win is one point and a draw is half."""
    points = 0
    for seed in range(pairs):
        opening = random_position(size, size * size - 8, seed)
        for ours, theirs in ("BW", "WB"):
            final = play_out(*opening, {ours: player, theirs: opponent})
            lead = final.count(ours) - final.count(theirs)
            points += 1 if lead > 0 else 0.5 if lead == 0 else 0
    return points / (2 * pairs)
