"""Entries: finding, building and storing a tournament's programs, each with its own agent id."""
