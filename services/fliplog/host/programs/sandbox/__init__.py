"""The sandbox in which other people's programs run."""
