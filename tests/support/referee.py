"""Reversi on a list of lists, as plainly as it can be said. Shares no code with the product."""

DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
OPPONENT = {"B": "W", "W": "B"}


class Referee:
    """One game. `cells[row][col]` is "B", "W" or None; `to_move` is None once it is over."""

    def __init__(self, size=8):
        self.size = size
        self.cells = [[None] * size for _ in range(size)]
        low, high = size // 2 - 1, size // 2
        self.cells[low][low] = self.cells[high][high] = "W"
        self.cells[low][high] = self.cells[high][low] = "B"
        self.to_move = "B"

    def flips(self, mark, square):
        """The (row, col) pairs that the move would flip, in row-major order."""
        if not self._inside(*square) or self.cells[square[0]][square[1]]:
            return []
        flipped = []
        for down, right in DIRECTIONS:
            row, col, line = square[0] + down, square[1] + right, []
            while self._inside(row, col) and self.cells[row][col] == OPPONENT[mark]:
                line.append((row, col))
                row, col = row + down, col + right
            if line and self._inside(row, col) and self.cells[row][col] == mark:
                flipped += line
        return sorted(flipped)

    def legal_moves(self, mark):
        return [square for square in self._squares() if self.flips(mark, square)]

    def can_move(self, mark):
        return any(self.flips(mark, square) for square in self._squares())

    def count(self, mark):
        return sum(row.count(mark) for row in self.cells)

    def play(self, square):
        """Place a disc for the player to move, skip whoever cannot answer, and give the flips."""
        mark = self.to_move
        flipped = self.flips(mark, square) if mark else []
        if not flipped:
            raise ValueError(f"{mark} cannot play {square}")
        for row, col in [square, *flipped]:
            self.cells[row][col] = mark
        self.to_move = next((who for who in (OPPONENT[mark], mark) if self.can_move(who)), None)
        return flipped

    def _inside(self, row, col):
        return 0 <= row < self.size and 0 <= col < self.size

    def _squares(self):
        return ((row, col) for row in range(self.size) for col in range(self.size))
