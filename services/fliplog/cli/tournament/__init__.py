"""`fliplog tournament` and `fliplog leaderboard`."""
