"""The read side: the rows, views and turns that are derived from the log."""
