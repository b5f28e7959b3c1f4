"""`fliplog gtp`."""
