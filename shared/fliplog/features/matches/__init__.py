"""Finding, reporting, replaying, branching and exporting matches, and finding seeks."""
