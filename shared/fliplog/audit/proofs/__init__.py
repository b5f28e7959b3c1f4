"""Proofs of one result: their format, making one, and checking one without the database."""
