"""Open tournaments: a round robin that entrants join, and replace their entry in, at any hour."""
