"""Importing games that were played elsewhere."""
