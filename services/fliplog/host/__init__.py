"""The host: it builds the programs that a tournament starts, and referees their games."""
