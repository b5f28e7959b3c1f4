"""The arena's one clock, and the heartbeats and stalls by which players are credited."""
