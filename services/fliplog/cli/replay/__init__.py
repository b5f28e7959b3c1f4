"""`fliplog replay`."""
