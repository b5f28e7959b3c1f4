"""Harnesses: programs that wrap a student's function, and speak jsonl to the host for it."""
