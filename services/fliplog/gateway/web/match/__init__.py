"""A match's page and its parts: the clocks, the evaluation graph and the notes."""
