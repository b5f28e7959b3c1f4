"""What the author of a program is told: its faults, and each version's details and record."""
