"""What the routes read: current state, costly reports, and pages of the whole log."""
