"""Programs that speak jsonl for a student's function. They run in the student's process."""
