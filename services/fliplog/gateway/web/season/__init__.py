"""The form that opens a tournament, and what only an open one's page shows."""
