"""Agents' notes and fault reports, which lie outside the log."""
