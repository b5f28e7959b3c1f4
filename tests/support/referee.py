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


class RefereedMatch(Referee):
    """A game between two agents, with its views and result in JSON as docs/game.md defines them."""

    def __init__(self, size, black, white):
        super().__init__(size)
        self.players = {"B": black, "W": white}
        self.placements = []
        self.resigned = None

    def play(self, square):
        mark, flipped = self.to_move, super().play(square)
        self.placements.append(
            {
                "player": self.players[mark],
                "mark": mark,
                "row": square[0],
                "col": square[1],
                "flipped": [list(each) for each in flipped],
            }
        )
        return flipped

    def resign(self, mark):
        self.resigned, self.to_move = mark, None

    def views(self):
        """Each agent's view, by its id."""
        return {player: self._view(mark) for mark, player in self.players.items()}

    def result(self):
        if self.to_move:
            return None
        counts = self._counts()
        if self.resigned:
            winner = OPPONENT[self.resigned]
        elif counts["B"] == counts["W"]:
            winner = None
        else:
            winner = max(counts, key=counts.get)
        return {
            "winner": self.players.get(winner),
            "winnerMark": winner,
            "reason": "resignation" if self.resigned else "completed",
            "pieceCounts": counts,
        }

    def _view(self, mark):
        marks = "".join(placement["mark"] for placement in self.placements)
        run_begins = len(marks.rstrip(marks[-1:]))
        yours = self.to_move == mark
        return {
            "gameId": "reversi",
            "you": self.players[mark],
            "yourMark": mark,
            "turnNumber": len(marks) + 1 if self.resigned else len(marks),
            "size": self.size,
            "board": [list(row) for row in self.cells],
            "currentPlayer": self.players.get(self.to_move),
            "isYourTurn": yours,
            "validMoves": [list(square) for square in self.legal_moves(mark)] if yours else [],
            "pieceCounts": self._counts(),
            "lastMove": self.placements[-1] if marks else None,
            "recentMoves": self.placements[run_begins:],
            "opponentPassed": yours and marks.endswith(mark),
            "youWerePassed": self.to_move is not None and marks.endswith(OPPONENT[mark] * 2),
        }

    def _counts(self):
        return {"B": self.count("B"), "W": self.count("W")}
