"""`fliplog audit`: proving the history, and listing the commands behind it."""
