"""`fliplog tournament`."""
