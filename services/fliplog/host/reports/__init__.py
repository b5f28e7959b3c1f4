"""What a class is told about a tournament: a report for each program, and marks."""
