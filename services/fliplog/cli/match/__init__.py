"""`fliplog match`."""
