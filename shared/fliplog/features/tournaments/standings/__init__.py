"""Points, ratings and tables, computed from results with no I/O."""
