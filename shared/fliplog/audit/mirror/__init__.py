"""A mirror: a copy of an arena's public log, which holds only what the arena has signed."""
