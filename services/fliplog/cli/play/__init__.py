"""Commands for players: playing, connecting a program, and studying a match."""
