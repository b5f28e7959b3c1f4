"""One module for each format of games. Each has `begins`, which detects it, and `games`."""
