"""Other people's programs as players: their processes, and a dialogue for each protocol."""
