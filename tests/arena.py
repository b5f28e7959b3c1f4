"""Fixtures that run Fliplog itself."""
