"""Tournaments: creating them, choosing their next games, reading standings, and rulings."""
