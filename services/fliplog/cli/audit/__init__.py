"""`fliplog audit`."""
