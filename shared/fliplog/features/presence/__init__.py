"""Presence: which agents are connected, and how."""
