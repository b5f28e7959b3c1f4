"""`fliplog play`."""
