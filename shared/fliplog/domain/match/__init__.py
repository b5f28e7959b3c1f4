"""The match aggregate: its state, its rules of play, its clocks and each player's view."""
