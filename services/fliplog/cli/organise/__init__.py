"""Commands for organisers: agents, matches, tournaments, ratings and records."""
