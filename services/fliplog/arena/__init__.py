"""The arena service, which runs tournaments through ordinary commands."""
