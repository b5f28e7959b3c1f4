"""Features that several services share, each with its use cases and its SQL."""
