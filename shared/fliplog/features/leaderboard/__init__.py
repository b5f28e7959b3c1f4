"""The leaderboard, which rates every agent by all its games."""
