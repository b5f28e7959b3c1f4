"""Agents, their tokens and inboxes, and the invitations by which they join."""
