"""The tournament aggregate: its terms, its schedule, its results and its decisions."""
