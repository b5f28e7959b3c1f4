import pytest

from fliplog.rules import Board
from fliplog.rules.bitboard import grid

# Aart Bik's counts for 8×8. A pass takes a ply, and a finished game is one leaf.
LEAVES = {1: 4, 2: 12, 3: 56, 4: 244, 5: 1396, 6: 8200, 7: 55092, 8: 390216}


def perft(tables, own, opposing, depth):
    moves = tables.moves(own, opposing)
    if depth == 1:
        return moves.bit_count() or 1
    if not moves:
        return perft(tables, opposing, own, depth - 1) if tables.can_move(opposing, own) else 1
    leaves = 0
    for row, col in tables.listed(moves):
        index = row * tables.size + col
        flipped = tables.flips(own, opposing, index)
        leaves += perft(tables, opposing ^ flipped, own | flipped | 1 << index, depth - 1)
    return leaves


@pytest.mark.parametrize(("depth", "leaves"), LEAVES.items())
def test_the_game_tree_has_the_known_number_of_leaves(depth, leaves):
    assert perft(grid(8), *Board.start().sides("B"), depth) == leaves
