"""Hosting an open tournament: building its uploads, checking them, and playing their games."""
