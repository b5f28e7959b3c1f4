"""The host: it runs the players on this machine, and referees a tournament's games between them."""
